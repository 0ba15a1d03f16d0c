package oracle

import (
	"math"
	"slices"
)

func whole(p float64) bool { return p >= 1 && p == math.Floor(p) }

// dominant is the magnitude whose p-th power is largest.
func dominant(x []float64, p float64) float64 {
	extreme := math.Abs(x[0])
	for _, v := range x {
		if v = math.Abs(v); v > extreme == (p >= 0) {
			extreme = v
		}
	}
	return extreme
}

// PowerMean is (Σw·xᵖ/Σw)^(1/p), and its limit at p = 0 and ±Inf. Nil weights are ones.
func (a Arithmetic) PowerMean(x, w []float64, p float64) Expectation {
	switch {
	case hasNaN(x) || hasNaN(w) || hasInf(w) || hasNegative(w):
		return Exactly(nan)
	case p == inf:
		return relative(rough(slices.Max(x)))
	case p == -inf:
		return relative(rough(slices.Min(x)))
	case hasNegative(x) && !whole(p):
		return Exactly(nan)
	case p <= 0 && slices.Contains(x, 0):
		return Expectation{}
	}
	odd := whole(p) && math.Mod(p, 2) == 1
	unit := dominant(x, p)
	if unit == inf && odd {
		return relative(rough(slices.Max(x) + slices.Min(x)))
	} else if unit == inf || unit == 0 {
		return relative(rough(unit))
	}

	// Means of log r, rᵖ − 1, rᵖ and ±rᵖ, where r = |x|/unit.
	var logs, excess, powers, signed number
	total := a.totalWeight(w, len(x))
	geometric := p == 0 || !a.Big && math.Abs(p) < 1e-100 // p·log r could underflow, and the limit is as good
	for j, x := range x {
		share := rough(weightAt(w, j)).div(total)
		log := a.number(math.Abs(x)).div(rough(unit)).log()
		if geometric {
			logs = logs.add(share.mul(log))
			continue
		}
		exponent := log.mul(rough(p))
		power := share.mul(exponent.exp())
		excess = excess.add(share.mul(exponent.expm1()))
		powers, signed = powers.add(power), signed.add(power.mul(rough(math.Copysign(1, x))))
	}
	fromLog := func(log number) number {
		root := log.div(two).exp() // the whole ratio to unit can overflow
		return root.mul(rough(unit)).mul(root)
	}
	switch {
	case geometric:
		return relative(fromLog(logs))
	case odd && hasNegative(x):
		return a.oddRoot(signed, powers, unit, p)
	case excess.abs() < 0.5:
		return relative(fromLog(excess.log1p().div(rough(p))))
	}
	return relative(fromLog(powers.log().div(rough(p))))
}

// oddRoot expects a root that cancellation may have made ill-conditioned, and so may be judged by its p-th power.
func (a Arithmetic) oddRoot(signed, magnitude number, unit, p float64) Expectation {
	want := signed.signedPower(one.div(a.number(p))).mul(rough(unit)).float()
	return Expectation{Want: want, Scale: math.Abs(want), distance: func(got float64, _ [][]float64) float64 {
		got += max(-a.floor(), min(a.floor(), want-got))
		if got == want {
			return 0
		}
		power := a.number(got).div(rough(unit)).signedPower(rough(p))
		return min(power.sub(signed).div(magnitude).abs()/p, math.Abs(got/want-1))
	}}
}

// LehmerMean is Σxᵖ/Σxᵖ⁻¹.
func (a Arithmetic) LehmerMean(x []float64, p float64) Expectation {
	switch {
	case p == 1:
		return a.WeightedMean(x, nil)
	case hasNaN(x) || hasNegative(x):
		return Exactly(nan)
	}
	unit := dominant(x, p-1)
	switch {
	case unit == 0 || math.IsInf(p, 0):
		return relative(rough(unit))
	case hasInf(x):
		return Unspecified
	}
	var total, weights number
	for _, x := range x {
		weight := a.number(x).div(rough(unit)).log().mul(a.number(p).sub(one)).exp()
		total, weights = total.add(weight.mul(rough(x))), weights.add(weight)
	}
	return relative(total.div(weights))
}

// GeM is the power mean of max(x, eps).
func (a Arithmetic) GeM(x []float64, p, eps float64) Expectation {
	clamped := make([]float64, len(x))
	for j, x := range x {
		clamped[j] = max(x, eps)
	}
	return a.PowerMean(clamped, nil, p)
}
