package oracle

import (
	"math"
	"slices"
)

// PositiveMean is WeightedMean for weights that may not be negative.
func (a Arithmetic) PositiveMean(x, w []float64) Expectation {
	if hasNegative(w) {
		return Exactly(nan)
	}
	return a.WeightedMean(x, w)
}

// Variance is Σw(x−μ)²/(Σw − correction·Σw²/Σw), and exactly 0 for equal values. Nil weights are ones.
func (a Arithmetic) Variance(x, w []float64, correction float64) Expectation {
	return a.spread(x, w, correction, relative)
}

// spread gives expect the variance, unless the answer is exact or open.
func (a Arithmetic) spread(x, w []float64, correction float64, expect func(variance number) Expectation) Expectation {
	if hasNaN(x) || hasInf(x) || hasNaN(w) || hasInf(w) || hasNegative(w) {
		return Exactly(nan)
	}
	// The variance is that of the differences from any one value. Those from the heaviest lose the least to rounding.
	origin := a.number(x[0])
	if w != nil {
		origin = a.number(x[slices.Index(w, slices.Max(w))])
	}
	// The divisor is (Σᵢ≠ⱼ wᵢwⱼ + (1 − correction)·Σw²)/Σw.
	var total, squares, pairs, offset, spread number
	for j, x := range x {
		weight := a.number(weightAt(w, j))
		total, squares, pairs = total.add(weight), squares.add(weight.mul(weight)), pairs.add(two.mul(total).mul(weight))
		offset = offset.add(weight.mul(a.number(x).sub(origin)))
	}
	offset = offset.div(total)
	for j, x := range x {
		deviation := a.number(x).sub(origin).sub(offset)
		spread = spread.add(deviation.mul(deviation).mul(rough(weightAt(w, j))))
	}
	divisor := pairs.add(one.sub(a.number(correction)).mul(squares))
	switch {
	case w != nil && divisor.div(pairs).abs() < a.leastDivisor(): // a correction above 1 has cancelled it
		return Unspecified
	case divisor.sign() <= 0:
		return Exactly(nan)
	case slices.Min(x) == slices.Max(x):
		return Exactly(0)
	}
	return expect(spread.mul(total).div(divisor))
}

// leastDivisor is how far a divisor that is worked out in float64 can cancel and still be within the bound.
func (a Arithmetic) leastDivisor() float64 {
	if a.Float64 {
		return 1e-3
	}
	return 1e-6
}

// StdDev is the root of Variance.
func (a Arithmetic) StdDev(x, w []float64, correction float64) Expectation {
	return a.spread(x, w, correction, func(variance number) Expectation { return relative(variance.sqrt()) })
}

// LogSumExp is T·log Σexp(x/T), on the scale of |the greatest x| + T·(1 + log length).
func (a Arithmetic) LogSumExp(x []float64, length int, temperature float64) Expectation {
	x = slices.DeleteFunc(slices.Clone(x), func(x float64) bool { return x == -inf })
	if len(x) == 0 {
		return Exactly(-inf)
	}
	top := slices.Max(x)
	switch {
	case !finite(top) || temperature == 0 || temperature == inf && len(x) == 1:
		return near(rough(top), 0)
	case temperature == inf:
		return Exactly(inf)
	}
	total := zero
	for _, x := range x {
		total = total.add(a.number(x).sub(rough(top)).div(rough(temperature)).exp())
	}
	scale := a.number(temperature).mul(rough(1 + math.Log(float64(length)))).add(rough(math.Abs(top)))
	return onScale(total.log().mul(rough(temperature)).add(rough(top)), scale)
}
