package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/unbounded"
)

var softSums = fold{planes: []loop.Reduction64{loop.Total, loop.Sum}, run: func(k *block) { wavg.On(k.path).SoftSums64(k.ofValues()) }}

// temperatureOf takes any temperature from 0 to +Inf.
func temperatureOf(temperature float64) loop.Temperature64 {
	const boost = 0x1p200
	switch {
	case temperature > 1: // a gap that overflows may still count
		return loop.Temperature64{Shrink: 0.5, Rate: 2 * math.Log2E / temperature, Boost: 1}
	case temperature > 1/boost:
		return loop.Temperature64{Shrink: 1, Rate: math.Log2E / temperature, Boost: 1}
	case temperature > 0:
		return loop.Temperature64{Shrink: 1, Rate: math.Log2E / (temperature * boost), Boost: boost}
	}
	return loop.Temperature64{Shrink: 1, Rate: math.MaxFloat64, Boost: boost}
}

// findPeaks readies the tile for the exponentials of its values, or of its Side, about their greatest.
func (t *tile[F]) findPeaks(f *fold) {
	g := &t.given
	g.Temperature, g.Faint, g.Down = temperatureOf(t.formula.Temperature), 0, 1
	for o, peak := range t.findExtremes(f, &g.Centre) {
		g.Shrunk[o] = -g.Temperature.Shrink * peak
		if g.Cutoff[o] = math.Inf(-1); math.IsInf(peak, 1) {
			g.Cutoff[o] = math.MaxFloat64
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
	const shrinkExponent = 64
	t.findPeaks(&greatest)
	t.foldSoftMeans(unweighted)
	folded := false
	for o, mean := range t.results[:t.outputs()] {
		peak := t.given.Centre[o]
		if !isFinite(mean) && isFinite(peak) { // the sum has overflowed
			if !folded {
				t.given.Down, folded = powerOfTwo(-shrinkExponent), true
				t.fold(&softSums, unweighted)
			}
			t.results[o] = unbounded.Scaled(t.partial[loop.Sum][o], shrinkExponent).Div(unbounded.Of(t.partial[loop.Total][o])).Float()
		}
	}
}

// softArgmax sets the results to Σ softmax(x/T)·index.
func (t *tile[F]) softArgmax() {
	t.findPeaks(&greatest)
	t.foldSoftMeans(indices)
}

// foldSoftMeans sets the results to the mean of the values, or of the weights if there are any, by the softmax of the values.
func (t *tile[F]) foldSoftMeans(w weighting) {
	t.fold(&softSums, w)
	for o, total := range t.partial[loop.Total][:t.outputs()] {
		if t.results[o] = 0; total != 0 {
			t.results[o] = t.partial[loop.Sum][o] / total
		}
	}
}

// logSumExp sets the results to T·log Σexp(x/T).
func (t *tile[F]) logSumExp() {
	t.findPeaks(&greatest)
	t.fold(&softSums, unweighted)
	for o, total := range t.partial[loop.Total][:t.outputs()] {
		t.results[o] = running.Scores{Top: t.given.Centre[o], Total: total}.LogSumExp(t.formula.Temperature)
	}
}
