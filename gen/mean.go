package main

import "github.com/wavg/wavg/gen/simd"

func init() {
	sum := sweep{
		folds: []fold{sum32("Sum")}, light: true, totals: true,
		terms: func(at spot) []term { return []term{at.weighted(at.x, simd.Vec{})} },
	}
	defineSweep("Sum", "folds w·x into Sum.", sum)
	defineRow("RowSum", "is Sum for a lone row.", sum)

	positionSum := sweep{
		folds: []fold{sum32("Sum")}, light: true, neverWeighs: true, firstPosition: 1,
		terms: func(at spot) []term { return []term{{at.x, at.position}} },
	}
	defineSweep("PositionSum", "folds x times its position, counted from 1, into Sum.", positionSum)
	defineRow("RowPositionSum", "is PositionSum for a lone row.", positionSum)

	defineResult("Quotient", "is Sum/Weight, and 0 where Weight is.", quotient)

	defineResult("Rounded", "is Sum. It is rare if that has overflowed.", func(o outputs) simd.Vec {
		x := o.narrowed("Sum")
		return rareIf(notFinite(x), x)
	})
}

// quotient is rare if a sum has overflowed, or if what its terms lost to underflow could show.
func quotient(o outputs) simd.Vec {
	x := o.in64(func(plane func(string) simd.Vec) simd.Vec { return plane("Sum").Div(plane("Weight")) })
	weight := o.narrowed("Weight")
	// Each term loses up to 2⁻¹⁵⁰. That is harmless beside a sum of Len·2⁻¹²⁶, or under a weight of Len·2⁻²³.
	underflowed := x.Abs().MulAdd(x.Const(0x1p103), x.Const(1)).Mul(weight.Abs()).Less(o.coefficient("Lightest"))
	x = x.MulAdd(weight.Sub(weight), x) // NaN unless both are finite
	return weight.NotEq(x.Const(0)).Keep(rareIf(underflowed, x))
}
