package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// The weighted sum of bags of a few narrow rows, for each stored type.
var (
	SumBagsFloat32  = defineBags("SumBagsFloat32", storedFloat32)
	SumBagsFloat16  = defineBags("SumBagsFloat16", storedFloat16)
	SumBagsBFloat16 = defineBags("SumBagsBFloat16", storedBFloat16)
	SumBagsInt8     = defineBags("SumBagsInt8", storedInt8)
)

func defineBags(name string, stored storedType) Loop {
	return define[loop.Bags](name, "adds up the weighted rows of each bag, and divides.", func(b *simd.Builder) {
		weightedSum{Builder: b, stored: stored}.bags()
	})
}

// bags takes each strip through all bags, which spares a bag of a few rows most of its branches. Rows are always prefetched.
func (s weightedSum) bags() {
	seen := s.F32(0).Var()
	giveUp := func() {
		s.SetFlag("Unfinished")
		s.Return()
	}
	rows := sumRows{s.Builder, s.stored, listedBags, s.Pointer("List").Address(), s.Arg("ListStep"), s.Arg("Stride")}
	column, results := rows.origin().Var(), s.Cursor("Dst")
	s.newCover(advancing(column, results), func(slots []skeleton.Slot) {
		at, dst, place := sumStrip{rows: rows, slots: slots, column: column}, results.Var(), rows.next.Var()
		bound, left, weights := s.Cursor("Bounds"), s.Arg("Count").Var(), s.Cursor("Weights")
		s.DoWhile(func() {
			length := bound.At(1).LoadInt().Sub(bound.LoadInt())
			s.Rarely(length.AtLeast(loop.SumBlock+1), giveUp)
			end, divisor := place.Add(rows.distance(length)), s.Pointer("Divisors").Add(length)
			sums := s.addRows(at, func() simd.Ptr { return weights }, func(visit func(simd.Int)) {
				s.While(place.Less(end), func() {
					s.prefetchStrip(at, place.Add(s.Arg("Ahead")))
					visit(place)
					place.Set(place.Add(rows.step))
				})
			})
			field := func(name string) simd.Vec { return simd.FieldOf[loop.SumDivisor](divisor, name).Splat() }
			sumRun{divisor: field("Divisor"), reciprocal: field("Reciprocal"), seen: seen}.divide(sums)
			storeAll(dst, slots, sums)
			dst.Advance(s.Arg("DstStride"))
			bound.Step(1)
			left.Step(-1)
		}, left.AtLeast(1))
	}).finish(halvings(32 / s.Lanes(simd.F32)))
	s.If(seen.Sub(seen).IsNaN().Any(), giveUp)
}
