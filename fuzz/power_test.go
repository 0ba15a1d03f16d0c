package main

import (
	"math"
	"slices"
)

func whole(p float64) bool { return p >= 1 && p == math.Floor(p) }

func drawPower(p *problem) {
	other := anyOf(p, 1.0, -1.0) * anyOf(p, p.magnitude(-3, 3), p.magnitude(-30, 12), float64(p.random.IntN(70)))
	p.coefficient = choose(p, other, 2.5, 3, 0, -1, 2, 0.5, 1, 4, -2.5, 3e-6, 500, 20, -0.3, 1e-3, 7, inf, -inf,
		-300, 1.0001, 0.9999, 1e-300, -1e-40, 1e9+1, 1e300, -1e39, 8, 1.5, -2)
	if whole(p.coefficient) && p.oneIn(2) || p.oneIn(8) {
		return
	}
	dropSigns(p.x)
}

func drawWeightedPower(p *problem) {
	drawPower(p)
	p.side = p.weights(p.count * p.length)
	if !p.oneIn(8) {
		dropSigns(p.side)
	}
	p.skipSome(0, minusZero)
}

func drawGeM(p *problem) {
	x := slices.Clone(p.x)
	drawPower(p)
	p.x, p.settings = x, []float64{anyOf(p, 1e-6, 1e-6, 1e-6, 0, 1e-12, 0.3, 1e-30, 1e-44, 1e-60, 1e30)}
}

func gem(l lane) expectation {
	for j, x := range l.x {
		l.x[j] = max(x, l.settings[0])
	}
	return powerMean(l)
}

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

func powerMean(l lane) expectation {
	p := l.coefficient
	switch {
	case hasNaN(l.x) || hasNaN(l.w) || hasInf(l.w) || hasNegative(l.w):
		return exactly(nan)
	case p == inf:
		return relative(rough(slices.Max(l.x)))
	case p == -inf:
		return relative(rough(slices.Min(l.x)))
	case hasNegative(l.x) && !whole(p):
		return exactly(nan)
	case p <= 0 && slices.Contains(l.x, 0):
		return expectation{}
	}
	odd := whole(p) && math.Mod(p, 2) == 1
	unit := dominant(l.x, p)
	if unit == inf && odd {
		return relative(rough(slices.Max(l.x) + slices.Min(l.x)))
	} else if unit == inf || unit == 0 {
		return relative(rough(unit))
	}

	// Means of log r, rᵖ − 1, rᵖ and ±rᵖ, where r = |x|/unit.
	var logs, excess, powers, signed number
	total := l.totalWeight()
	for j, x := range l.x {
		share := rough(l.weight(j)).div(total)
		log := l.number(math.Abs(x)).div(rough(unit)).log()
		if math.Abs(p) < 1e-100 { // the limit is right to every digit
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
	case math.Abs(p) < 1e-100:
		return relative(fromLog(logs))
	case odd && hasNegative(l.x):
		return oddRoot(signed.float(), powers.float(), unit, p)
	case excess.abs() < 0.5:
		return relative(fromLog(excess.log1p().div(rough(p))))
	}
	return relative(fromLog(powers.log().div(rough(p))))
}

// oddRoot expects a root that cancellation may have made ill-conditioned, and so may be judged by its p-th power.
func oddRoot(signed, magnitude, unit, p float64) expectation {
	power := func(x, p float64) float64 { return math.Copysign(math.Pow(math.Abs(x), p), x) }
	want := unit * power(signed, 1/p)
	return expectation{want: want, scale: math.Abs(want), distance: func(got float64, _ results) float64 {
		got += max(-floor, min(floor, want-got))
		off := math.Abs(power(got/unit, p)-signed) / (p * magnitude)
		if direct := math.Abs(got/want - 1); direct < off {
			return direct
		}
		return off
	}}
}

func lehmerMean(l lane) expectation {
	p := l.coefficient
	switch {
	case p == 1:
		return weightedMean(l)
	case hasNaN(l.x) || hasNegative(l.x):
		return exactly(nan)
	}
	unit := dominant(l.x, p-1)
	switch {
	case unit == 0 || math.IsInf(p, 0):
		return relative(rough(unit))
	case hasInf(l.x):
		return unspecified
	}
	var total, weights number
	for _, x := range l.x {
		weight := l.number(x).div(rough(unit)).log().mul(l.number(p).sub(one)).exp()
		total, weights = total.add(weight.mul(rough(x))), weights.add(weight)
	}
	return relative(total.div(weights))
}
