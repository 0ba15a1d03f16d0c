package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
)

// A quotient does not care where its exponents start. Measured from a whole number near the peak's, they need no subtraction,
// and one floor on x serves both the exponential and the product.
var (
	Anchors = define[loop.Anchors]("Anchors", "sets Anchor and Floor. A peak is rare if it is huge beside T, or nearly subnormal.", skeleton.Finish(func(o outputs) simd.Vec {
		peak, rate, rounder := o.Plane("Peak").Load(), o.Number("Rate"), o.F32(0x1.8p23)
		peak = peak.NotEq(o.F32(greatest.none)).Keep(peak)
		whole := peak.MulAdd(rate, rounder).Sub(rounder)
		rare := whole.Abs().Less(o.F32(0x1p21)).AndNot(nearlySubnormal(peak)).Not()
		floor := whole.Add(o.F32(vmath.LeastExponent)).Div(rate)
		o.Plane("Floor").Store(rare.Select(o.F32(least.none), floor))
		return skeleton.NaNIf(rare, vmath.Anchor(whole))
	}))

	ModerateSums = define[loop.ModerateSums]("ModerateSums", "is SoftValueSums from Anchor and Floor.", fold{
		Reductions: reductions{skeleton.Sum32("Weight"), skeleton.Sum32("Sum")}, Weighted: skeleton.Filled,
		Terms: func(at position) terms {
			x := at.X.Max(at.Param("Floor"))
			e := weighing(at).From(at.Param("Anchor"), x, at.Number("Rate"))
			return terms{{X: e}, {X: e, Factor: x}}
		},
	}.Write)

	SecondQuotient = define[loop.Quotient]("SecondQuotient", "is Quotient for the outputs that are rare. Some may stay so.", skeleton.Finish(func(o outputs) simd.Vec {
		first := o.Plane("Result").Load()
		return first.IsNaN().Select(finiteOrNaN(quotient(o)), first)
	}))
)
