package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

var (
	sums          = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).Sums64(k.ofValues()) }}
	scaledSums    = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).ScaledSums64(k.ofValues()) }}
	sumsAndTotals = fold{planes: []loop.Reduction64{loop.Sum, loop.Total, loop.Gross}, run: func(k *block) {
		if k.oneChannel || k.args.PerValue {
			wavg.On(k.path).SumsAndTotals64(k.ofValues())
			return
		}
		wavg.On(k.path).Sums64(k.ofValues())
		wavg.On(k.path).Totals64(k.ofWeights())
	}}
)

// sum sets the results to Σw·x.
func (t *tile[F]) sum(w weighting) {
	t.fold(&sums, w)
	fill(t.partial[loop.Total][:t.outputs()], 1)
	t.divide(w)
}

// mean sets the results to Σw·x/Σw, and leaves each output's Σw in the plane Total.
func (t *tile[F]) mean(w weighting) {
	totals := &t.partial[loop.Total]
	if w == unweighted {
		t.fold(&sums, w)
		for i, run := range t.runs {
			totals[i] = float64(run.Kept)
		}
	} else {
		t.fold(&sumsAndTotals, w)
	}
	if w == asGiven {
		t.mendTotals()
	}
	if !t.hasSidePerValue() {
		t.spread(totals)
	}
	t.divide(w)
}

// divide sets the results to Sum/Total.
func (t *tile[F]) divide(w weighting) {
	args := loop.Quotients64{Results: &t.results, Sums: &t.partial[loop.Sum], Totals: &t.partial[loop.Total], N: t.outputs()}
	if wavg.On(t.path).Quotients64(&args); args.Rare {
		t.divideAtScale(w)
	}
}

// divideAtScale is divide where a total is 0, a sum is not finite, or a small total magnifies what underflowed in its sum.
// It takes the sums again in up to three ways, each for the outputs that still need it.
func (t *tile[F]) divideAtScale(w weighting) {
	const half = 550 // of an exponent that brings any product of two float64 into range
	var room [loop.Outputs64]scaled
	best, totals, latest := room[:t.outputs()], &t.partial[loop.Total], &t.partial[loop.Sum]
	for o := range best {
		best[o].value = latest[o]
	}
	again := func(up, down int, needs func(o int) bool) {
		folded := false
		for o := range best {
			if totals[o] == 0 || !needs(o) {
				continue
			}
			if !folded {
				t.given.Up, t.given.Down, folded = math.Ldexp(1, up), math.Ldexp(1, -down), true
				t.fold(&scaledSums, w)
			}
			if up == 0 || isFinite(latest[o]) { // terms that overflow on the way up were too large for underflow to matter
				best[o] = scaled{latest[o], 2 * (down - up)}
			}
		}
	}
	notFinite := func(o int) bool { return !isFinite(best[o].value) }
	if t.formula.Temperature > 0 { // a weight that underflows must still pass on an infinity
		t.given.Faint = math.SmallestNonzeroFloat64
	}
	if w != unweighted {
		again(0, 0, notFinite) // without what has a weight of 0
	}
	again(0, half, notFinite)
	again(half, 0, func(o int) bool {
		return best[o].exponent == 0 && math.Abs(best[o].value) < loop.SmallSum64 && math.Abs(totals[o]) < loop.SmallTotal64
	})
	for o, sum := range best {
		switch total := totals[o]; {
		case total == 0:
			t.results[o] = 0
		case math.IsInf(total, 0):
			t.results[o] = sum.over(scaled{t.partial[loop.Rest][o/t.width], hugeTotalExponent})
		default:
			t.results[o] = sum.over(scaled{value: total})
		}
	}
}

// inverseVarianceMean sets the results to Σσ⁻²·x/Σσ⁻², and the seconds to 1/Σσ⁻².
func (t *tile[F]) inverseVarianceMean() {
	scales, lowest := &t.given.Scale, &t.seconds
	for o, variance := range t.findExtremes(&leastSide, lowest) {
		if scales[o] = min(math.Abs(variance)*0x1p980, 1); variance < 0 { // then no total of weights overflows
			scales[o] = math.NaN()
		}
	}
	t.mean(precisions)
	if !t.hasSidePerValue() {
		t.spread(scales)
		t.spread(lowest)
	}
	for o, total := range t.partial[loop.Total][:t.outputs()] {
		if variance := scales[o] / total; !(variance > lowest[o]) { // only rounding can take it higher
			t.seconds[o] = variance
		}
	}
}
