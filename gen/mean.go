package main

import "github.com/wavg/wavg/gen/simd"

func init() {
	sum := sweep{
		folds: []fold{sum32("Sum")}, light: true, totals: true,
		terms: func(*simd.Builder) func(spot) []term {
			return func(at spot) []term { return []term{at.weighted(at.x, simd.Vec{})} }
		},
	}
	defineSweep("Sum", "folds w·x into Sum.", sum)
	defineRow("RowSum", "is Sum for a lone row.", sum)

	positionSum := sweep{
		folds: []fold{sum32("Sum")}, light: true, neverWeighs: true,
		terms: func(b *simd.Builder) func(spot) []term {
			first := b.Field("Origin").Splat().Add(b.F32(1))
			return func(at spot) []term { return []term{{at.x, at.position.Add(first)}} }
		},
	}
	defineSweep("PositionSum", "folds x times its position, counted from 1, into Sum.", positionSum)
	defineRow("RowPositionSum", "is PositionSum for a lone row.", positionSum)

	defineResult("Quotient", "is Sum/Weight, and 0 where Weight is.", quotient)

	defineResult("Rounded", "is Sum. It is rare if that has overflowed.", func(o outputs) simd.Vec {
		x := o.in64(func(plane func(string) simd.Vec) simd.Vec { return plane("Sum") })
		return rareIf(notFinite(x), x)
	})
}

// quotient is rare if a sum has overflowed, or if what its terms lost to underflow could show.
func quotient(o outputs) simd.Vec {
	x := o.in64(func(plane func(string) simd.Vec) simd.Vec {
		sum, weight := plane("Sum"), plane("Weight")
		// Each term loses up to 2⁻¹⁵⁰. That is harmless beside a large sum, or a weight that takes it below 2⁻¹²⁶.
		underflowed := weight.Abs().MulAdd(sum.Const(0x1p-103), sum.Abs()).Less(o.coefficient("Underflow"))
		return weight.NotEq(sum.Const(0)).Keep(rareIf(underflowed.Or(notFinite(weight)), sum.Div(weight)))
	})
	return rareIf(notFinite(x), x)
}
