package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/unbounded"
)

var softSums = fold{planes: []loop.Reduction64{loop.Total, loop.Sum}, run: func(k *block) { wavg.On(k.path).SoftSums64(k.ofValues()) }}

// rateOf splits log₂e/T into a power of two and a finite rate above 0, for any temperature from 0 to +Inf.
func rateOf(temperature float64) (shrink, rate float64) {
	switch {
	case math.IsInf(temperature, 1): // every finite gap vanishes, but not an infinite one
		return 0x1p-600, 0x1p-600
	case temperature > 1: // a gap that overflows may still count
		return 0.5, 2 * math.Log2E / temperature
	case temperature > 0x1p-1020:
		return 1, math.Log2E / temperature
	}
	return 0x1p200, min(math.Log2E/(math.Abs(temperature)*0x1p200), math.MaxFloat64)
}

// findPeaks readies the tile for the exponentials of its values, or of its Side, about their greatest.
func (t *tile[F]) findPeaks(f *fold) {
	g := &t.given
	shrink, rate := rateOf(t.formula.Temperature)
	g.Rate, g.Faint, g.Lowering = rate, 0, 0
	peaks, _ := t.findExtremes(f, &g.Centre)
	for o, peak := range peaks {
		g.Centre[o], g.Shrink[o], g.Shrunk[o], g.Cutoff[o] = peak+0, shrink, -shrink*peak, math.Inf(-1) // a zero becomes +0
		switch {
		case arith.IsFinite(g.Shrunk[o]):
		case peak > math.MaxFloat64:
			g.Cutoff[o] = math.MaxFloat64
		case peak < -math.MaxFloat64:
			g.Shrunk[o] = 0
		default: // any gap to so large a peak leaves no weight, even without the factor
			g.Shrink[o], g.Shrunk[o] = 1, -peak
		}
	}
}

// softmaxPool sets the results to Σ softmax(Side/T)·x.
func (t *tile[F]) softmaxPool() {
	t.findPeaks(&greatestSide)
	fill(t.given.Scale[:len(t.runs)], 1)
	t.mean(softWeights)
}

// softmaxMean sets the results to Σ softmax(x/T)·x.
func (t *tile[F]) softmaxMean() {
	t.findPeaks(&greatest)
	t.fold(&softSums, unweighted)
	if t.findQuotients() {
		return
	}
	lowered := false
	for o, mean := range t.results[:t.outputs()] {
		if peak := t.given.Centre[o]; !arith.IsFinite(mean) && arith.IsFinite(peak) { // the sum has overflowed
			if !lowered {
				t.given.Lowering, lowered = -64, true
				t.fold(&softSums, unweighted)
			}
			t.results[o] = unbounded.Of(t.partial[loop.Sum][o]).Div(unbounded.Of(t.partial[loop.Total][o])).Float()
		}
	}
}

// softArgmax sets the results to Σ softmax(x/T)·index.
func (t *tile[F]) softArgmax() {
	t.findPeaks(&greatest)
	t.fold(&softSums, indices)
	t.findQuotients()
}

// logSumExp sets the results to T·log Σexp(x/T).
func (t *tile[F]) logSumExp() {
	t.findPeaks(&greatest)
	t.fold(&softSums, unweighted)
	for o, total := range t.partial[loop.Total][:t.outputs()] {
		t.results[o] = running.Scores{Top: t.given.Centre[o], Total: total}.LogSumExp(t.formula.Temperature)
	}
}
