package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/vmath"
	"github.com/wavg/wavg/internal/loop"
	"math"
)

// In these folds, e is exp((x − the greatest x)/T)·2^Lowering.

var SoftSums64 = define64("SoftSums64", "folds e into Total, and into Sum either e·x or, given weights, e·w.", fold64{
	Planes: planes64{loop.Total, loop.Sum}, Weights: optionalWeights, Costly: true,
	Terms: func(at position64) terms64 {
		e := softWeight64(at)
		if at.Weighted {
			return terms64{{e}, {e, at.Weight}}
		}
		return terms64{{e}, {e, at.X.Max(e.Const(-math.MaxFloat64))}} // an e of 0 would not hide −Inf
	},
})

var SoftWeights64 = define64("SoftWeights64", "writes Scale·e + Faint to Out, or 0 where x is at most Cutoff.", fold64{
	Stores: true,
	Terms: func(at position64) terms64 {
		weight := softWeight64(at).MulAdd(at.OfOutput("Scale"), at.Number("Faint"))
		at.Store(at.X.LessEq(at.OfOutput("Cutoff")).Not().Keep(weight))
		return nil
	},
})

// softWeight64 is e. It is 0 for an x of −Inf, and for any finite x beside +Inf.
func softWeight64(at position64) simd.Vec {
	x := at.X
	gap := x.NotEq(x.Const(math.Inf(1))).Keep(x.MulAdd(at.OfOutput("Shrink"), at.OfOutput("Shrunk")))
	return vmath.FullExp2(gap.MulAdd(at.Number("Rate"), at.Number("Lowering")).Max(x.Const(vmath.LeastExponent64)))
}
