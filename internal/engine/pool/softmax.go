package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// Softmax is exp(x/T)/Σexp(x/T) along Len. dst has one value for each of the batch's, and may be its Data.
func Softmax(path isa.Path, dst []float32, b *batch, temperature float64) []float32 {
	pass := softPass(temperature, byStoredExponentials)
	if pass.results == nil || len(dst) == 0 {
		return f64.Softmax(path, dst, b, temperature)
	}
	j := job{path: path, formula: formula{Temperature: temperature}, quickPass: pass, deliver: (*tile).deliverStored, out: dst}
	j.run(b)
	b.ClearGaps(dst, b.Dim)
	return dst
}

// SoftmaxMean is Σ softmax(x/T)·x for each channel.
func SoftmaxMean(path isa.Path, dst []float32, b *batch, temperature float64) []float32 {
	return pooled(path, dst, nil, b, &formula{Kind: f64.SoftmaxMean, Temperature: temperature}, softPass(temperature, bySoftValues))
}

// SoftArgmax is Σ softmax(x/T)·position for each channel.
func SoftArgmax(path isa.Path, dst []float32, b *batch, temperature float64) []float32 {
	return pooled(path, dst, nil, b, &formula{Kind: f64.SoftArgmax, Temperature: temperature}, softPass(temperature, bySoftIndices))
}

// LogSumExp is T·log Σexp(x/T) for each channel, for a finite T.
func LogSumExp(path isa.Path, dst []float32, b *batch, temperature float64) []float32 {
	return pooled(path, dst, nil, b, &formula{Kind: f64.LogSumExp, Temperature: temperature}, softPass(temperature, bySoftTotals))
}

// softPass is the zero quickPass for a temperature so far from 1 that exponents could leave the range of float32.
func softPass(temperature float64, results func(*tile)) quickPass {
	if rate := weights.Rate(temperature); 0x1p-40 < rate && rate < 0x1p40 {
		return quickPass{130, results}
	}
	return quickPass{}
}

// findPeaks is the first pass of a softmax. The second measures its exponents from them.
func (t *tile) findPeaks(f call) {
	t.fold(f)
	t.args.Extreme, t.args.Rate = &t.peak, split(weights.Rate(t.Temperature))
	t.args.LeastGap = -127 / t.args.Rate.High
}

func top(path isa.Path, args *loop.Fold) { wavg.On(path).Top(args) }

func bySoftValues(t *tile) {
	t.findPeaks(top)
	t.args.Anchor, t.args.Bottom, t.args.Divisor = &t.anchor, &t.bottom, &t.weight
	wavg.On(t.path).Anchors(&t.args)
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).SoftValues(args) })
	wavg.On(t.path).Quotient(&t.args)
}

func bySoftTotals(t *tile) {
	t.findPeaks(top)
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).SoftTotals(args) })
	wavg.On(t.path).LogSum(&t.args)
}

func bySoftIndices(t *tile) {
	t.findPeaks(top)
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).SoftIndices(args) })
	for i, run := range t.runs { // the fold has counted from the start of the run, but the padding before it counts too
		lo, _ := t.b.Span(t.item + i)
		for at := i * t.channels; lo < run.Lo && at < (i+1)*t.channels; at++ {
			t.sum[at] += float64(float64(run.Lo-lo) * t.weight[at])
		}
	}
	t.args.Divisor = &t.weight
	wavg.On(t.path).Quotient(&t.args)
}

// byStoredExponentials stores the weights of a softmax. The results only mark the rare outputs, whose values it stores as they are.
func byStoredExponentials(t *tile) {
	t.findPeaks(func(path isa.Path, args *loop.Fold) { wavg.On(path).CheckedTop(args) })
	wavg.On(t.path).CheckedPeak(&t.args)
	t.args.Extreme, t.args.Factor = &t.result, &t.factor
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Exponentials(args) })
	wavg.On(t.path).Reciprocal(&t.args)
	t.fold(func(path isa.Path, args *loop.Fold) {
		stored := *args
		stored.X, stored.Stride, stored.Weights = args.Out, args.SideStride, nil
		wavg.On(path).Rescale(&stored)
	})
}

// deliverStored completes what the folds have stored: the padding gets 0, and the rare outputs go to package f64.
func (t *tile) deliverStored() {
	if t.layout == loop.SideBySide {
		t.transposeBack()
	}
	for i, run := range t.runs {
		lo, hi := t.b.Span(t.item + i)
		view.ClearStrip(t.out, t.b.Dim, lo, run.Lo, t.channel, t.channels)
		view.ClearStrip(t.out, t.b.Dim, run.Hi, hi, t.channel, t.channels)
	}
	for i := 0; t.args.Rare && i < t.items; i++ {
		results := t.outputsOf(&t.result, i)
		for lo, hi := 0, 0; lo < len(results); lo = hi + 1 {
			for hi = lo; hi < len(results) && isRare(results[hi]); {
				hi++
			}
			if lo < hi {
				f64.SoftmaxTask(t.path, t.out, &t.b, t.Temperature, t.task(i, i+1, lo, hi))
			}
		}
	}
}
