package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// In these folds, e is exp((x − Centre)/T), and Centre is the greatest x.

var SoftSums64 = define64("SoftSums64", "folds e into Total, and into Sum either e·Down·x or, given weights, e·w.", fold64{
	Planes: planes64{loop.Total, loop.Sum}, Weights: optionalWeights,
	Terms: func(at position64) terms64 {
		e, counts := softWeight64(at)
		e = counts.Keep(e)
		if at.Weighted {
			return terms64{{e}, {e, at.Weight}}
		}
		return terms64{{e}, {e, counts.Keep(at.X.Mul(at.Number("Down")))}}
	},
})

var SoftWeights64 = define64("SoftWeights64", "writes Scale·e + Faint to Out, or 0 where x does not count.", fold64{
	Stores: true,
	Terms: func(at position64) terms64 {
		e, counts := softWeight64(at)
		at.Store(counts.Keep(e.MulAdd(at.OfOutput("Scale"), at.Number("Faint"))))
		return nil
	},
})

// softWeight64 is e where x counts. That is where it is NaN or above Cutoff.
func softWeight64(at position64) (e simd.Vec, counts simd.Cond) {
	x, peak, shrink := at.X, at.OfOutput("Centre"), at.Number("Temperature.Shrink")
	gap := x.NotEq(peak).Keep(x.MulAdd(shrink, at.OfOutput("Shrunk"))) // 0 for two infinities too
	power, excess := exp2Parts64(gap.Mul(at.Number("Temperature.Rate")).Mul(at.Number("Temperature.Boost")))
	return power.MulAdd(excess, power), x.LessEq(at.OfOutput("Cutoff")).Not()
}
