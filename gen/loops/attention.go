package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

var Attention = define[loop.Attention]("Attention", "writes v·tanh(Wx + bias) over some strips of hidden units, or NaN where Wx + bias is not finite.", attention)

func attention(b *simd.Builder) {
	const tile, strip = loop.AttentionTile, loop.AttentionStrip
	offsets, scores := b.Cursor("Offsets"), b.Cursor("Scores")
	sums := b.Field("Sums")
	b.Repeat(b.Arg("Tiles"), func() {
		for i := 0; i < tile*strip; i += b.Lanes(simd.F32) {
			sums.At(i).Store(b.F32(0))
		}
		packed, left := b.Cursor("Packed"), b.Arg("Strips").Var()
		passes := func(strips int) {
			b.While(left.AtLeast(strips), func() {
				hiddenTile(b, offsets, packed, strips)
				addScores(b, packed, strips)
				left.Step(-strips)
			})
		}
		if b.Parts(simd.F32) == 1 { // elsewhere one strip fills the registers
			passes(loop.AttentionPass)
			passes(2)
		}
		passes(1)
		for position := range tile {
			sum := b.Wide(simd.F32, func(lane int) simd.Vec { return sums.At(position*strip + lane).Load() })
			scores.At(position).StoreFirst(sum.Reduce(simd.Vec.Add))
		}
		offsets.Step(tile)
		scores.Step(tile)
	})
}

// hiddenTile computes Wx + bias in registers, for one tile of positions and some strips of units, and leaves it in Hidden.
// Each unit adds its channels in order, so the bits do not depend on the shape of the block.
func hiddenTile(b *simd.Builder, offsets, packed simd.Ptr, strips int) {
	const tile, strip = loop.AttentionTile, loop.AttentionStrip
	lanes, parts := b.Lanes(simd.F32), b.Parts(simd.F32)
	channels, data := b.Arg("Dim").Var(), b.Pointer("X")

	columns := []simd.Ptr{packed.At(strip).Var()}
	for s := 1; s < strips; s++ {
		columns = append(columns, columns[s-1].Add(channels.Plus(2).Times(strip)).Var())
	}
	weights := func(register, channel int) simd.Vec {
		return columns[register/parts].At(channel*strip + register%parts*lanes).Load()
	}
	var rows [tile]simd.Ptr
	var hidden [tile][]simd.Vec
	for position := range tile {
		rows[position] = data.Add(offsets.At(position).LoadInt()).Var()
		for register := range strips * parts {
			hidden[position] = append(hidden[position], weights(register, -1).Var()) // the bias
		}
	}

	for _, unroll := range []int{4, 1} {
		b.While(channels.AtLeast(unroll), func() {
			if unroll == lanes {
				addByLanes(hidden[:], rows[:], weights, unroll)
			} else {
				addBySplats(hidden[:], rows[:], weights, unroll)
			}
			for _, row := range rows {
				row.Step(unroll)
			}
			for _, column := range columns {
				column.Step(unroll * strip)
			}
			channels.Step(-unroll)
		})
	}

	for position := range tile {
		for register, h := range hidden[position] {
			b.Field("Hidden").At((register/parts*tile+position)*strip + register%parts*lanes).Store(h)
		}
	}
}

// addBySplats adds the products of some channels to the hidden registers of each row.
func addBySplats(hidden [][]simd.Vec, rows []simd.Ptr, weights func(register, channel int) simd.Vec, channels int) {
	for channel := range channels {
		w := make([]simd.Vec, len(hidden[0]))
		for register := range w {
			w[register] = weights(register, channel)
		}
		for position, row := range rows {
			x := row.At(channel).Splat()
			for register, h := range hidden[position] {
				h.Set(x.MulAdd(w[register], h))
			}
		}
	}
}

// addByLanes is addBySplats for one Vec of channels. It suits NEON, whose splats take the turns of its FMAs.
func addByLanes(hidden [][]simd.Vec, rows []simd.Ptr, weights func(register, channel int) simd.Vec, channels int) {
	x := make([]simd.Vec, len(rows))
	for position, row := range rows {
		x[position] = row.Load()
	}
	for channel := range channels {
		for register := range hidden[0] {
			w := weights(register, channel)
			for position, h := range hidden {
				h[register].Set(w.MulAddLane(x[position], channel, h[register]))
			}
		}
	}
}

// addScores adds v·tanh(Hidden) to Sums, strip by strip, and moves packed past those strips.
func addScores(b *simd.Builder, packed simd.Ptr, strips int) {
	const tile, strip = loop.AttentionTile, loop.AttentionStrip
	lanes := b.Lanes(simd.F32)
	hidden, sums := b.Field("Hidden").Var(), b.Field("Sums")
	b.Repeat(b.Int(strips), func() {
		packed.Advance(b.Arg("Dim").Plus(2).Times(strip))
		b.Interleave(tile*strip/lanes, func(i int) {
			h, v := hidden.At(i*lanes).Load(), packed.At(i*lanes%strip-strip).Load()
			sum := h.MulAdd(h.Const(0), sums.At(i*lanes).Load()) // NaN if h has overflowed, which tanh would hide
			sums.At(i * lanes).Store(v.MulAdd(vmath.Tanh(h), sum))
		})
		hidden.Step(tile * strip)
	})
}
