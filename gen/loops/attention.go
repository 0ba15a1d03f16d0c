package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// The hidden layer of Attention, between its matrix products.
var (
	TanhScores   = define[loop.TanhScores]("TanhScores", "writes v·tanh(h) for each row h of Hidden, or NaN where h is not finite.", tanhScores)
	TanhBackward = define[loop.TanhBackward]("TanhBackward", "takes DScores back through TanhScores.", tanhBackward)
)

// tanhScores takes as many rows at a time as it needs to hide the latency of tanh.
func tanhScores(b *simd.Builder) {
	lanes, vecs := b.Lanes(simd.F32), b.Vecs(simd.F32)
	count := map[int]int{1: loop.ProductTile, 2: 2, 4: 1}[vecs] // each divides a tile
	together := count * vecs
	if b.Name == "NEON" { // whose constants take registers too
		together = 2
	}
	scores, hidden, left := b.Cursor("Scores"), b.Cursor("Hidden"), b.Arg("Rows").Var()
	b.While(left.AtLeast(1), func() {
		v, rows, sums := b.Cursor("V"), make([]simd.Ptr, count), make([]simd.Wide, count)
		for r := range rows {
			rows[r], sums[r] = hidden.Var(), b.Wide(simd.F32, func(int) simd.Vec { return b.F32(0).Var() })
			hidden.Advance(b.Arg("Stride"))
		}
		b.Repeat(b.Arg("Strips"), func() {
			step := func(i int) {
				h, sum := rows[i/vecs].At(i%vecs*lanes).Load(), sums[i/vecs][i%vecs]
				poisoned := h.MulAdd(h.Const(0), sum) // NaN if h has overflowed, which tanh would hide
				sum.Set(v.At(i%vecs*lanes).Load().MulAdd(vmath.Tanh(h), poisoned))
			}
			for first := 0; first < count*vecs; first += together {
				b.Interleave(together, func(i int) { step(first + i) })
			}
			for _, p := range append(rows, v) {
				p.Step(loop.ProductStrip)
			}
		})
		for r, sum := range sums {
			scores.At(r).StoreFirst(sum.Reduce(simd.Vec.Add))
		}
		scores.Step(count)
		left.Step(-count)
	})
}

// tanhBackward goes down the rows for one Vec of units at a time, whose sums stay in registers.
//
// The gradients of an item's scores add up to 0, so dv is the same from any origin of tanh.
// From ±1 it does not cancel in a unit that is saturated throughout.
func tanhBackward(b *simd.Builder) {
	const strip = loop.ProductStrip
	unit, packedStrip := b.Int(0).Var(), b.Cursor("Packed")
	b.Repeat(b.Arg("Strips"), func() {
		b.Repeat(b.Int(b.Vecs(simd.F32)), func() {
			hidden, packed := b.Pointer("Hidden").Add(unit).Var(), packedStrip.Add(unit.And(b.Int(strip-1))).Var()
			v, dscores, stride := b.Pointer("V").Add(unit).Load(), b.Cursor("DScores"), b.Arg("Stride")
			sample := b.Pointer("Sample").Add(unit).Load()
			origin := sample.Abs().Greater(b.F32(1)).Keep(b.F32(1).Or(sample.Sign()))
			dbias, dv := b.F32(0).Var(), b.F32(0).Var()
			b.Repeat(b.Arg("Rows"), func() {
				dscore := significant(dscores.Splat())
				tanh, gap, slope := vmath.TanhParts(hidden.Load())
				dhidden := significant(dscore.Mul(v).Mul(slope))
				hidden.Store(dhidden)
				packed.Store(dhidden)
				dbias.Set(dbias.Add(dhidden))
				dv.Set(dscore.MulAdd(tanh.Mul(origin).Greater(b.F32(0)).Select(gap.Mul(origin).Neg(), tanh.Sub(origin)), dv))
				hidden.Advance(stride)
				packed.Step(strip)
				dscores.Step(1)
			})
			b.Pointer("DBias").Add(unit).Store(dbias)
			b.Pointer("DV").Add(unit).Store(dv)
			unit.Step(b.Lanes(simd.F32))
		})
		packedStrip.Advance(b.Arg("PackedStride"))
	})
}
