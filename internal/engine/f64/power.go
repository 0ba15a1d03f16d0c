package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/running"
)

var (
	powers       = fold{planes: []loop.Reduction64{loop.Sum, loop.Excess}, run: func(k *block) { wavg.On(k.path).Powers64(k.ofValues()) }}
	simplePowers = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).SimplePowers64(k.ofValues()) }}
)

// noFloor raises no value.
var noFloor = math.Inf(-1)

// powerMean sets the results to (Σw·max(x, floor)ᵖ/Σw)^(1/p).
func (t *tile[F]) powerMean(floor float64) {
	e := running.NewExponent(t.formula.P)
	t.findRange(floor)
	t.findPowers(e)
	for o, power := range t.powers[:t.outputs()] {
		mean := e.Root(power)
		if lo, hi := t.flooredRange(o); t.formula.P == 0 && mean > 0 && math.IsInf(hi, 1) {
			mean = hi // however light its weight
		} else if 0 < lo && lo <= hi && mean > hi {
			mean = hi // which is only rounding, but could overflow
		}
		t.results[o] = mean
	}
}

// findRange readies the tile for findPowers.
func (t *tile[F]) findRange(floor float64) {
	t.sumUpWeights()
	t.given.Floor = floor
	t.fold(&valueRange, t.givenWeights())
}

func (t *tile[F]) flooredRange(o int) (lo, hi float64) {
	lo, hi = t.rangeOf(o)
	if lo < t.given.Floor {
		return t.given.Floor, max(hi, t.given.Floor)
	}
	return lo, hi
}

// findPowers sets the tile's powers. Each value is divided by the pivot, the one with the largest power, so that none overflows.
func (t *tile[F]) findPowers(e running.Exponent) {
	simple := e.P == -1 || e.P == 0.5 || e.P == 1 || e.P == 2 || e.P == 3
	var open [loop.Outputs64]bool // the pivot is not the answer already
	anyOpen := false
	for i := range t.runs {
		for o := i * t.width; o < (i+1)*t.width; o++ {
			lo, hi := t.flooredRange(o)
			if t.powers[o] = e.Pivot(lo, hi); !(t.weights[i].Total > 0) {
				t.powers[o] = running.Power{Pivot: t.weights[i].Total} // 0 or NaN
			}
			pivot := math.Abs(t.powers[o].Pivot)
			if open[o] = lo < hi && pivot > 0 && isFinite(pivot) && isFinite(e.P); open[o] {
				t.setPivot(o, pivot, e.P, simple)
				anyOpen = true
			}
		}
	}
	if !anyOpen {
		return
	}
	if t.given.P, t.given.OddSign = e.P, 0; e.IsOdd() {
		t.given.OddSign = math.Copysign(0, -1)
	}
	if simple {
		t.given.Halves = int(2 * e.P)
		t.fold(&simplePowers, t.givenWeights())
	} else {
		t.fold(&powers, t.givenWeights())
	}
	for i := range t.runs {
		for o := i * t.width; o < (i+1)*t.width; o++ {
			if open[o] {
				t.finishPower(o, t.weights[i].Total, e.P, simple)
			}
		}
	}
}

// setPivot puts the size of a pivot in the form that its fold reads.
func (t *tile[F]) setPivot(o int, pivot, p float64, simple bool) {
	switch {
	case !simple:
		fraction, exponent := math.Frexp(pivot)
		t.given.Centre[o], t.given.Shift[o] = 2*fraction, float64(exponent-1)
	case p == 0.5: // a value far below the pivot still has a root that counts
		t.given.Scale[o] = scaleTo(pivot, 1000)
	default:
		t.given.Scale[o] = scaleTo(pivot, 0)
	}
}

func (t *tile[F]) finishPower(o int, total, p float64, simple bool) {
	power := &t.powers[o]
	ofPivot := math.Copysign(1, power.Pivot)
	if simple {
		ofPivot = simplePower(power.Pivot*t.given.Scale[o], p)
	}
	power.Mean = min(t.partial[loop.Sum][o]/(total*ofPivot), 1)
	if power.Excess = power.Mean - 1; !simple && math.Abs(p) < 1 {
		power.Excess = t.partial[loop.Excess][o] / total
	}
}

// simplePower is xᵖ, for the exponents of simplePowers.
func simplePower(x, p float64) float64 {
	switch p {
	case -1:
		return 1 / x
	case 0.5:
		return math.Sqrt(x)
	case 2:
		return x * x
	case 3:
		return x * x * x
	}
	return x
}

// lehmerMean sets the results to Σxᵖ/Σxᵖ⁻¹, from the powers of each exponent.
func (t *tile[F]) lehmerMean() {
	p, above := t.formula.P, t.results[:t.outputs()]
	if p == 1 {
		t.mean(unweighted)
		return
	}
	t.findRange(noFloor)
	if p != 0 {
		t.findPowers(running.NewExponent(p))
	}
	for o := range above {
		if above[o] = t.powers[o].Mean; p == 0 {
			above[o] = 1
		}
	}
	t.findPowers(running.NewExponent(p - 1))
	for o := range above {
		lo, hi := t.rangeOf(o)
		t.results[o] = lehmerOf(p, lo, hi, above[o]/t.powers[o].Mean)
	}
}

// lehmerOf finishes a channel of values from lo to hi, given the ratio of its two means of powers, each about its own pivot.
func lehmerOf(p, lo, hi, ratio float64) float64 {
	switch {
	case lo > hi:
		return 0
	case !(lo >= 0):
		return math.NaN()
	case hi == 0 || lo == 0 && p < 1:
		return 0
	case lo == hi || math.IsInf(p, -1):
		return lo
	case math.IsInf(p, 1) || math.IsInf(hi, 1) && p > 0:
		return hi
	case p > 1:
		ratio *= hi
	case p > 0:
		ratio = portable.Pow(hi, p) * ratio * portable.Pow(lo, 1-p)
	default:
		ratio *= lo
	}
	return min(max(ratio, lo), hi)
}
