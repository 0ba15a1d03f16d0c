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
	for j, x := range x {
		deviation := a.number(x).sub(origin).sub(offset.div(total))
		spread = spread.add(deviation.mul(deviation).mul(rough(weightAt(w, j))))
	}
	divisor := pairs.add(one.sub(a.number(correction)).mul(squares))
	switch {
	case w != nil && divisor.abs() < 1e-6*pairs.abs(): // a correction above 1 has cancelled it
		return Unspecified
	case divisor.float() <= 0:
		return Exactly(nan)
	case slices.Min(x) == slices.Max(x):
		return Exactly(0)
	}
	return relative(spread.mul(total).div(divisor))
}

// StdDev is the root of Variance.
func (a Arithmetic) StdDev(x, w []float64, correction float64) Expectation {
	e := a.Variance(x, w, correction)
	e.Want, e.Scale = math.Sqrt(e.Want), math.Sqrt(e.Scale)
	return e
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
	return near(total.log().mul(rough(temperature)).add(rough(top)), math.Abs(top)+temperature*(1+math.Log(float64(length))))
}
