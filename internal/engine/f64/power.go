package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/unbounded"
)

var (
	powers = fold{planes: []loop.Reduction64{loop.Sum, loop.Excess}, writes: toRoom, run: func(k *block) {
		wavg.On(k.path).Halvings64(k.ofValues())
		wavg.On(k.path).Powers64(k.ofWritten())
	}}
	logarithms = fold{planes: []loop.Reduction64{loop.Excess}, writes: toRoom, run: func(k *block) {
		wavg.On(k.path).Halvings64(k.ofValues())
		wavg.On(k.path).Logarithms64(k.ofWritten())
	}}

	// These take a power without a logarithm.
	reciprocals = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).Reciprocals64(k.ofValues()) }}
	squareRoots = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).SquareRoots64(k.ofValues()) }}
	lowPowers   = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).LowPowers64(k.ofValues()) }}
	wholePowers = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).WholePowers64(k.ofValues()) }}
)

// foldFor chooses the fold of an exponent, and gives it its parameters.
func (t *tile[F]) foldFor(e running.Exponent) *fold {
	g := &t.given
	if g.P, g.OddSign = e.P, 0; e.IsOdd() {
		g.OddSign = math.Copysign(0, -1)
	}
	switch {
	case e.P == running.NewExponent(0).P:
		return &logarithms
	case e.P == -1:
		return &reciprocals
	case e.P == 0.5:
		return &squareRoots
	case e.P < 1 || e.P >= 1<<loop.PowerDigits || e.P != math.Floor(e.P):
		return &powers
	}
	for i := range g.Digits {
		if g.Digits[i] = (loop.Digit64{Otherwise: 1}); int(e.P)>>i&1 == 1 {
			g.Digits[i] = loop.Digit64{Mask: math.Float64frombits(math.MaxUint64)}
		}
	}
	if e.P == 2 || e.P == 3 {
		return &lowPowers
	}
	return &wholePowers
}

// noFloor raises no value.
var noFloor = math.Inf(-1)

// powerMean sets the results to (Σw·max(x, floor)ᵖ/Σw)^(1/p).
func (t *tile[F]) powerMean(floor float64) {
	e := running.NewExponent(t.formula.P)
	t.findRange(floor)
	t.findPowers(e)
	results := t.results[:t.outputs()]
	if e.P == -1 || e.P == 1 || e.P == 2 { // these roots need no logarithm, and so are often exact
		for o := range results {
			results[o] = e.Root(t.power(o))
		}
	} else {
		wavg.On(t.path).Roots64(&loop.Roots64{
			Results: &t.results, Pivots: &t.pivots, Means: &t.partial[loop.Sum], Excesses: &t.partial[loop.Excess], N: len(results), P: e.P,
		})
	}
	for o := 0; t.formula.Side != nil && o < len(results); o++ {
		lo, hi := t.rangeOf(o)
		if pivot := math.Abs(t.pivots[o]); 0 < pivot && arith.IsFinite(pivot) && unbounded.HidesPowers(t.partial[loop.Sum][o], t.formula.P, lo, hi) {
			x, w := t.channelOf(o)
			results[o] = unbounded.PowerMean(x, w, t.formula.P, pivot)
		}
	}
	for o := 0; e.P < 0 && o < len(results); o++ { // the pivot is the least value, and rounding could take the mean past the greatest
		lo, hi := t.flooredRange(o)
		infinite := t.formula.P == 0 && math.IsInf(hi, 1) // however light its weight
		if 0 < lo && lo <= hi && (results[o] > hi || infinite && !math.IsNaN(results[o])) {
			results[o] = hi
		}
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

// findPowers sets the pivots and the planes Sum and Excess to the fields of a running.Power.
// Each value is divided by the pivot, the one with the largest power, so that none overflows.
func (t *tile[F]) findPowers(e running.Exponent) {
	f := t.foldFor(e)
	simple := f != &powers && f != &logarithms
	var open [loop.Outputs64]bool // the pivot is not the answer already
	anyOpen := false
	for i := range t.runs {
		for o, total := i*t.width, t.weights[i].Total; o < (i+1)*t.width; o++ {
			open[o] = t.setPivot(o, total, e, simple)
			anyOpen = anyOpen || open[o]
		}
	}
	if anyOpen {
		t.fold(f, t.givenWeights())
	}
	means, excesses := &t.partial[loop.Sum], &t.partial[loop.Excess]
	for i := range t.runs {
		for o, total := i*t.width, t.weights[i].Total; o < (i+1)*t.width; o++ {
			switch {
			case !open[o]:
				means[o], excesses[o] = 1, 0
			case f == &logarithms:
				excesses[o] /= total
				means[o] = 1 + excesses[o]
			case simple:
				means[o] = atMostOne(means[o] / (total * simplePower(t.pivots[o]*t.given.Scale[o], e.P)))
				excesses[o] = means[o] - 1
			case math.Abs(e.P) < 1:
				means[o], excesses[o] = atMostOne(means[o]/total), excesses[o]/total
			default:
				means[o] = atMostOne(means[o] / math.Copysign(total, t.pivots[o]))
				excesses[o] = means[o] - 1
			}
		}
	}
}

// atMostOne undoes the rounding that takes a mean of powers above that of the pivot.
func atMostOne(mean float64) float64 {
	if mean > 1 {
		return 1
	}
	return mean
}

// setPivot finds an output's pivot, and reports whether its powers must be folded. If so, it readies the fold's parameters.
func (t *tile[F]) setPivot(o int, totalWeight float64, e running.Exponent, simple bool) bool {
	lo, hi := t.flooredRange(o)
	pivot := hi
	switch {
	case !(totalWeight > 0):
		pivot = totalWeight // 0 or NaN
	case !(lo >= 0):
		pivot = e.Pivot(lo, hi).Pivot
	case e.P < 0:
		pivot = lo
	}
	t.pivots[o] = pivot
	switch {
	case lo == hi || pivot == 0 || !arith.IsFinite(pivot) || !arith.IsFinite(e.P):
		return false
	case !simple:
		fraction, exponent := math.Frexp(math.Abs(pivot))
		t.given.Centre[o], t.given.Shift[o] = 2*fraction, float64(exponent-1)
	case e.P == 0.5: // a value far below the pivot still has a root that counts
		t.given.Scale[o] = scaleTo(pivot, 1000)
	default:
		t.given.Scale[o] = scaleTo(pivot, 0)
	}
	return true
}

// power is an output of findPowers.
func (t *tile[F]) power(o int) running.Power {
	return running.Power{Pivot: t.pivots[o], Mean: t.partial[loop.Sum][o], Excess: t.partial[loop.Excess][o]}
}

// simplePower is xᵖ, as a fold without logarithms rounds it.
func simplePower(x, p float64) float64 {
	switch p {
	case -1:
		return 1 / x
	case 0.5:
		return math.Sqrt(x)
	}
	power := 1.0
	for digits := int(p); digits > 0; digits, x = digits>>1, x*x {
		if digits&1 == 1 {
			power *= x
		}
	}
	return power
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
		if above[o] = t.partial[loop.Sum][o]; p == 0 {
			above[o] = 1
		}
	}
	t.findPowers(running.NewExponent(p - 1))
	for o := range above {
		lo, hi := t.rangeOf(o)
		t.results[o] = lehmerOf(p, lo, hi, above[o]/t.partial[loop.Sum][o])
	}
}

// lehmerOf finishes a channel of values from lo to hi, given the ratio of its two means of powers, each about its own pivot.
func lehmerOf(p, lo, hi, ratio float64) float64 {
	if mean, settled := running.SettledLehmer(p, lo, hi); settled {
		return mean
	}
	switch {
	case p > 1:
		ratio *= hi
	case p > 0:
		ratio = portable.Exp(float64(p*portable.Log(hi)) + float64((1-p)*portable.Log(lo)) + portable.Log(ratio))
	default:
		ratio *= lo
	}
	return min(max(ratio, lo), hi)
}
