package unbounded

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/portable"
)

// The functions here take one channel of one item. Weights are finite and not negative, and one is above 0.
// Nil weights are ones, and a value of weight 0 is skipped.

type float interface{ ~float32 | ~float64 }

// Mean is Σw·x/Σw, for finite values.
func Mean[F float](x, weights []F) float64 {
	var products, total Sum
	for k, x := range x {
		if w := Of(arith.WeightAt(weights, k)); w.fraction != 0 {
			products.Add(w.Mul(Of(float64(x))))
			total.Add(w)
		}
	}
	return products.Total().Div(total.Total()).Float()
}

// InverseVarianceMean is Σσ⁻²·x/Σσ⁻², for variances above 0 and values that are finite where those are.
func InverseVarianceMean[F float](x, variances []F) float64 {
	var products, total Sum
	for k, x := range x {
		if v := float64(variances[k]); v <= math.MaxFloat64 {
			products.Add(Of(float64(x)).Div(Of(v)))
			total.Add(Of(1).Div(Of(v)))
		}
	}
	return products.Total().Div(total.Total()).Float()
}

// Variance is Σw(x−μ)²/(Σw − correction·Σw²/Σw). It is NaN if that divisor is not positive, or a value is not finite.
// It measures from the heaviest value, which is never far from the mean, so that a large mean takes no digits from the spread.
func Variance[F float](x, weights []F, correction float64) Number {
	heaviest := 0
	if weights != nil {
		heaviest = slices.Index(weights, slices.Max(weights))
	}
	origin, differ := x[heaviest], false
	for k, x := range x {
		if arith.WeightAt(weights, k) == 0 {
			continue
		}
		if x-x != 0 {
			return Of(math.NaN())
		}
		differ = differ || x != origin
	}
	total, factor := sumUp(weights, len(x), correction)
	if !differ {
		return Of(0).Mul(factor)
	}
	var offsets, squares Sum
	for k, x := range x {
		if w := arith.WeightAt(weights, k); w != 0 {
			offsets.Add(Of(w).Mul(difference(float64(x), float64(origin))))
		}
	}
	offset := offsets.Total().Div(total)
	for k, x := range x {
		if w := arith.WeightAt(weights, k); w != 0 {
			deviation := difference(float64(x), float64(origin)).sub(offset)
			squares.Add(Of(w).Mul(deviation).Mul(deviation))
		}
	}
	return squares.Total().Mul(factor)
}

func difference(x, y float64) Number {
	if d := x - y; d-d == 0 {
		return Of(d)
	}
	return Of(x).sub(Of(y))
}

// sumUp gives Σw of n weights, and 1/(Σw − correction·Σw²/Σw), which is NaN unless that divisor is positive.
func sumUp[F float](weights []F, n int, correction float64) (total, factor Number) {
	total, divisor := Of(float64(n)), Of(float64(n)-correction)
	if weights != nil {
		// Σw² is left out of (Σw)² from the start, since their difference is lost when one weight dominates.
		var sum, pairs, squares Sum
		for _, w := range weights {
			w := Of(float64(w))
			pairs.Add(w.Mul(sum.Total()))
			squares.Add(w.Mul(w))
			sum.Add(w)
		}
		total = sum.Total()
		divisor = Of(2).Mul(pairs.Total()).sub(Of(correction - 1).Mul(squares.Total())).Div(total)
	}
	if divisor.fraction <= 0 {
		return total, Of(math.NaN())
	}
	return total, Of(1).Div(divisor)
}

// PowerMean is (Σw·xᵖ/Σw)^(1/p), for a finite p other than 0. Values are negative only if p is whole and above 0.
// pivot is the magnitude with the largest power, and is neither 0 nor infinite.
func PowerMean[F float](x, weights []F, p, pivot float64) float64 {
	const linear = 0x1p-60 // below this, eᵗ − 1 and ln(1 + t) are t
	var total, powers, excesses Sum
	odd := math.Mod(p, 2) == 1
	for k, x := range x {
		w := Of(arith.WeightAt(weights, k))
		if w.fraction == 0 {
			continue
		}
		log := Of(float64(x)).Div(Of(pivot)).log()
		t := float64(p * log)
		power, excess := exp(t), Of(portable.Expm1(t))
		if odd && x < 0 {
			power.fraction = -power.fraction
			excess = power.sub(Of(1))
		} else if math.Abs(t) < linear {
			excess = Of(p).Mul(Of(log))
		}
		total.Add(w)
		powers.Add(w.Mul(power))
		excesses.Add(w.Mul(excess))
	}
	mean, log := powers.Total().Div(total.Total()), excesses.Total().Div(total.Total())
	if excess := log.Float(); excess < -0.5 {
		log = Of(mean.log())
	} else if math.Abs(excess) >= linear {
		log = Of(portable.Log1p(excess))
	}
	return math.Copysign(exp(log.Div(Of(p)).Float()).Mul(Of(pivot)).Float(), mean.fraction)
}

// HidesPowers reports whether a weighted power mean needs PowerMean, given its mean of (x/pivot)ᵖ in float64
// and the range of its values. Either the pivot has next to no weight, so that what has underflowed may count,
// or p is so near 0 that a zero or an infinity counts by its share of the weight over p.
func HidesPowers(mean, p, lo, hi float64) bool {
	return p != 0 && (math.Abs(mean) < 0x1p-600 || math.Abs(p) <= 1e-200 && (lo == 0 || hi > math.MaxFloat64))
}
