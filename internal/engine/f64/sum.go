package f64

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/unbounded"
)

var (
	sums          = fold{planes: []loop.Reduction64{loop.Sum}, run: func(k *block) { wavg.On(k.path).Sums64(k.ofValues()) }}
	scaledSums    = fold{planes: []loop.Reduction64{loop.Sum, loop.Norm}, run: func(k *block) { wavg.On(k.path).ScaledSums64(k.ofValues()) }}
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
		t.toOutputs(totals)
	}
	t.divide(w)
}

// divide sets the results to Sum/Total.
func (t *tile[F]) divide(w weighting) {
	if !t.findQuotients() {
		t.divideAtScale(w)
	}
}

// findQuotients sets the results to Sum/Total, or to 0 where that is 0, and reports whether they can all be trusted.
func (t *tile[F]) findQuotients() bool {
	var args loop.Quotients64
	args.Results, args.Sums, args.Totals, args.N = &t.results, &t.partial[loop.Sum], &t.partial[loop.Total], t.outputs()
	wavg.On(t.path).Quotients64(&args)
	return !args.Rare
}

// A rareSum is the best sum so far of an output whose quotient was in doubt.
type rareSum struct {
	value    float64
	exponent int // of the unit of value
	output   int
}

// isFaint reports whether a small total could magnify what has underflowed in a sum.
func isFaint(sum, total float64) bool {
	return math.Abs(total) < loop.SmallTotal64 && math.Abs(sum) < loop.SmallSum64
}

// divideAtScale mends the results where a number is not finite, or a sum is faint.
// It takes the sums again in up to three ways, each only if an output still needs it.
func (t *tile[F]) divideAtScale(w weighting) {
	const half = 550 // of an exponent that brings any product of two float64 into range
	rare, totals, latest := t.rareRoom[:0], &t.partial[loop.Total], &t.partial[loop.Sum]
	for o, total := range totals[:t.outputs()] {
		if total != 0 && (!arith.IsFinite(t.results[o]+total) || isFaint(latest[o], total)) {
			rare = append(rare, rareSum{value: latest[o], output: o})
		}
	}
	again := func(up, down int, needs func(rareSum) bool) {
		if !slices.ContainsFunc(rare, needs) {
			return
		}
		t.given.Up, t.given.Down = arith.PowerOfTwo(up), arith.PowerOfTwo(-down)
		t.fold(&scaledSums, w)
		for i, sum := range rare {
			if needs(sum) && (up == 0 || arith.IsFinite(latest[sum.output])) { // terms that overflow on the way up are not faint
				rare[i].value, rare[i].exponent = latest[sum.output], 2*(down-up)
			}
		}
	}
	notFinite := func(sum rareSum) bool { return !arith.IsFinite(sum.value) }
	if t.formula.Temperature > 0 { // a weight that underflows must still pass on an infinity
		t.given.Faint = math.SmallestNonzeroFloat64
	}
	again(0, 0, notFinite) // without what has a weight of 0
	if arith.Is64[F]() {   // products of float32 stay in range
		again(0, half, func(sum rareSum) bool { return notFinite(sum) && !math.IsNaN(t.partial[loop.Norm][sum.output]) })
		again(half, 0, func(sum rareSum) bool { return sum.exponent == 0 && isFaint(sum.value, totals[sum.output]) })
	}
	for _, sum := range rare {
		total := unbounded.Of(totals[sum.output])
		if math.IsInf(totals[sum.output], 0) && w == asGiven {
			total = unbounded.Scaled(t.partial[loop.Rest][sum.output/t.width], hugeTotalExponent)
		}
		t.results[sum.output] = unbounded.Scaled(sum.value, sum.exponent).Div(total).Float()
	}
}

// inverseVarianceMean sets the results to Σσ⁻²·x/Σσ⁻², and the secondResults to 1/Σσ⁻².
func (t *tile[F]) inverseVarianceMean() {
	fill(t.given.Scale[:t.sideOutputs()], 1)
	t.mean(precisions)
	overflowed := false
	for o, total := range t.partial[loop.Total][:t.outputs()] {
		if t.secondResults[o] = 1 / total; total > math.MaxFloat64 {
			overflowed = true
		} else if 0 < total && total < 0x1p-1023 { // the result is at most the lowest variance
			t.secondResults[o] = min(t.secondResults[o], math.MaxFloat64)
		}
	}
	if overflowed {
		t.rescalePrecisions()
	}
}

// rescalePrecisions mends the outputs whose Σσ⁻² has overflowed.
// Their lowest variance gets a precision of 2⁹⁸⁰. If it is 0, that leaves no weight to the others.
func (t *tile[F]) rescalePrecisions() {
	scales, totals := &t.given.Scale, t.partial[loop.Total][:t.outputs()]
	sharing := len(totals) / t.sideOutputs()
	lowests, _ := t.findExtremes(&leastSide, scales)
	for o, lowest := range lowests {
		if scales[o] = 1; math.IsInf(totals[o*sharing], 1) {
			scales[o] = math.Abs(lowest) * 0x1p980
		}
	}
	t.mean(precisions)
	for o, total := range totals {
		scale := scales[o/sharing]
		if scale == 1 {
			continue
		}
		t.secondResults[o] = scale / total
		if scale > 0 && math.Abs(t.results[o]) < loop.SmallSum64 { // precisions that have underflowed could show
			t.results[o] = unbounded.InverseVarianceMean(t.channelOf(o))
		}
	}
}
