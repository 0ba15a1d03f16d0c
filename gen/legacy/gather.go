package legacy

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

func releasedGather() {
	register[loop.Gather]("GatherSum", "adds up rows that lie anywhere.", func(b *simd.Builder) { gatherer{b, false}.tiles() })
	register[loop.Gather]("GatherWeighted", "adds up rows that lie anywhere, times their Weights, and skips those of weight 0.",
		func(b *simd.Builder) { gatherer{b, true}.tiles() })
}

// A gatherer walks down all the rows once for each tile of channels, whose sums stay in registers.
type gatherer struct {
	*simd.Builder
	weighted bool
}

// tiles covers the channels with tiles of four vectors, and the rest with one narrower tile.
func (g gatherer) tiles() {
	const widest = 4
	lanes, done, left := g.Lanes(simd.F32), g.Int(0).Var(), g.Arg("Width").Var()
	slots := func(n int) []skeleton.Slot {
		tile := make([]skeleton.Slot, n)
		for i := range tile {
			tile[i].Offset = i * lanes
		}
		return tile
	}
	g.While(left.AtLeast(widest*lanes), func() {
		g.tile(slots(widest), done)
		done.Step(widest * lanes)
		left.Step(-widest * lanes)
	})
	g.If(left.IsZero(), g.Return)
	for n := 1; n <= widest; n++ {
		g.If(left.AtLeast(n*lanes+1).Not(), func() {
			tile := slots(n)
			tile[n-1].Part = g.Part(simd.F32, left, tile[n-1].Offset)
			g.tile(tile, done)
			g.Return()
		})
	}
}

// tile finishes the channels of one tile, which start at done.
func (g gatherer) tile(tile []skeleton.Slot, done simd.Int) {
	origin := g.Pointer("Table").Add(g.Arg("First").Add(done))
	sums := g.zeros(2*len(tile), g.F64(0))
	g.IfElse(g.Arg("InFloat64").IsZero(), func() { g.addInBlocks(sums, tile, origin) }, func() { sums[0].Set(g.F64(math.NaN())) })

	// A channel is added again in float64 if its mean is beyond 2¹⁰⁰ or NaN. That tells overflow from a true infinity,
	// and keeps rounding from carrying a mean past the largest float32.
	magnify, magnified := g.Field("Scale").Splat().Mul(g.F64(0x1p924)), make([]simd.Vec, len(sums))
	for i, sum := range sums {
		magnified[i] = sum.Mul(magnify)
	}
	g.Rarely(vmath.NotFinite(skeleton.AddAll(magnified)).Any(), func() {
		again := g.zeros(len(sums), g.F64(0))
		g.rows(g.start(), g.Arg("Rows"), origin, func(row simd.Ptr, weight simd.Vec) {
			w, _ := weight.Widen()
			for i, at := range tile {
				lo, hi := at.Load(row).Widen()
				again[2*i].Set(lo.MulAdd(w, again[2*i]))
				again[2*i+1].Set(hi.MulAdd(w, again[2*i+1]))
			}
		})
		all := g.Arg("InFloat64").Splat(simd.I64).Greater(g.I64(0))
		for i, sum := range sums {
			sum.Set(vmath.NotFinite(sum.Mul(magnify)).Or(all).Select(again[i], sum))
		}
	})

	g.IfGiven("Carry", func() {
		carry := g.Pointer("Carry").Add(done)
		for i, sum := range sums {
			at := carry.At(i * g.Lanes(simd.F64))
			sum.Set(sum.Add(at.Load()))
			at.Store(sum)
		}
	})
	g.IfGiven("Dst", func() {
		dst, scale := g.Pointer("Dst").Add(done), g.Field("Scale").Splat()
		for i, at := range tile {
			at.Store(dst, simd.Narrow(sums[2*i].Mul(scale), sums[2*i+1].Mul(scale)))
		}
	})
}

// addInBlocks adds 16 rows at a time in float32, and those sums to the float64 sums.
func (g gatherer) addInBlocks(sums []simd.Vec, tile []skeleton.Slot, origin simd.Ptr) {
	const blockRows = 16
	next, left := g.start(), g.Arg("Rows").Var()
	g.DoWhile(func() {
		block := g.zeros(len(tile), g.F32(0))
		g.rows(next, left.Min(g.Int(blockRows)), origin, func(row simd.Ptr, weight simd.Vec) {
			for i, at := range tile {
				if g.weighted {
					block[i].Set(at.Load(row).MulAdd(weight, block[i]))
				} else {
					block[i].Set(block[i].Add(at.Load(row)))
				}
			}
		})
		for i, x := range block {
			lo, hi := x.Widen()
			sums[2*i].Set(sums[2*i].Add(lo))
			sums[2*i+1].Set(sums[2*i+1].Add(hi))
		}
		left.Step(-blockRows)
	}, left.AtLeast(1))
}

// A gatherCursor is the key and the weight of the next row.
type gatherCursor struct {
	key, weight       simd.Ptr
	keyStep, keyScale simd.Int
}

func (g gatherer) start() gatherCursor {
	return gatherCursor{g.Cursor("Keys"), g.Cursor("Weights"), g.Arg("KeyStep"), g.Arg("KeyScale")}
}

// rows visits the next n ≥ 1 rows, but for those of weight 0.
func (g gatherer) rows(next gatherCursor, n simd.Int, origin simd.Ptr, visit func(row simd.Ptr, weight simd.Vec)) {
	end := next.key.Add(n.Mul(next.keyStep))
	byKeys := func(kind simd.Kind) {
		g.DoWhile(func() {
			row := next.key.As(kind).LoadInt().Mul(next.keyScale).Add(origin.Address()).Ptr(simd.F32)
			if g.weighted {
				g.If(next.weight.LoadInt().And(g.Int(math.MaxInt32)).IsZero().Not(), func() { visit(row, next.weight.Splat()) })
				next.weight.Step(1)
			} else {
				visit(row, g.F32(1))
			}
			next.key.Advance(next.keyStep)
		}, next.key.Address().Eq(end.Address()).Not())
	}
	g.IfElse(next.keyStep.Eq(g.Int(4)), func() { byKeys(simd.U32) }, func() { byKeys(simd.I64) })
}

func (g gatherer) zeros(n int, zero simd.Vec) []simd.Vec {
	vars := make([]simd.Vec, n)
	for i := range vars {
		vars[i] = zero.Var()
	}
	return vars
}
