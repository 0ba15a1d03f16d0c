package loops

import (
	"github.com/wavg/wavg/gen/simd"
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
		weightedSum{Builder: b, stored: stored, stride: b.Arg("Stride")}.bags()
	})
}

// bags takes each strip through all bags, which spares a bag of a few rows most of its branches. Rows are always prefetched.
func (s weightedSum) bags() {
	seen := s.F32(0).Var()
	giveUp := func() {
		s.Field("Unfinished").StoreInt(s.Int(1))
		s.Return()
	}
	s.strips(32/s.Lanes(simd.F32), s.Pointer("Data"), s.Pointer("Dst"), func(at sumStrip) {
		bound, left := s.Cursor("Bounds"), s.Arg("Count").Var()
		entry, weights, divisors := s.Cursor("Rows").As(simd.I64), s.Cursor("Weights"), s.Cursor("Divisors")
		at.dst = at.dst.Var()
		s.DoWhile(func() {
			rows := bound.At(1).LoadInt().Sub(bound.LoadInt())
			s.Rarely(rows.AtLeast(loop.SumBlock+1), giveUp)
			end, divisor := entry.Add(rows).Address(), divisors.Add(rows.And(s.Arg("LenMask")))
			sums := s.addRows(at, func() simd.Ptr { return weights }, func(at sumStrip, visit func(simd.Ptr)) {
				s.While(entry.Address().Less(end), func() {
					s.prefetchListed(at, entry)
					visit(s.listedRow(at, entry.LoadInt()))
					entry.Step(1)
				})
			})
			field := func(name string) simd.Vec { return simd.FieldOf[loop.SumDivisor](divisor, name).Splat() }
			seen.Set(seen.Add(divideSums(sums, field("Divisor"), field("Reciprocal"))))
			at.store(sums)
			at.dst.Advance(s.Arg("DstStride"))
			divisors.Advance(s.Arg("DivisorStride"))
			bound.Step(1)
			left.Step(-1)
		}, left.AtLeast(1))
	})
	s.If(seen.Sub(seen).IsNaN().Any(), giveUp)
}
