package sum

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// settleRare settles those of n items, from the given one on, whose results are not all finite.
func (w *worker) settleRare(dst []float32, stride, item, n int) {
	for i := range n {
		if results := dst[i*stride:][:w.channels]; mayBeRare(results) {
			w.settle(results, item+i)
		}
	}
}

// mayBeRare holds if one of the results is not finite, and may if many are huge.
func mayBeRare(results []float32) bool {
	var a, b, c, d float32
	for ; len(results) >= 4; results = results[4:] {
		a, b, c, d = a+results[0], b+results[1], c+results[2], d+results[3]
	}
	for _, x := range results {
		a += x
	}
	all := a + b + c + d
	return all-all != 0
}

// settle replaces the results of an item that are not finite with those of a sum in float64.
// That tells overflow from a true infinity, and leaves the other channels their bits.
func (w *worker) settle(dst []float32, index int) {
	it := w.survey(w.keptSpan(index))
	if it.total != it.total {
		fillNaN(dst)
		return
	}
	buffer := scratch.Float64.Get(wholeVectors(w.channels))
	it.factor = 1
	w.divide(dst, &it, w.foldPrecisely(buffer.Values, &it), true)
	scratch.Float64.Put(buffer)
}

func fillNaN(dst []float32) { view.Fill(dst, float32(math.NaN())) }

// foldPrecisely adds up the strip of an item in float64 lanes.
func (w *worker) foldPrecisely(sums []float64, it *item) partial {
	clear(sums)
	total, s := 0.0, it.scale
	w.eachGroup(it.lo, it.hi, &s, func(g group) {
		total = w.addTotals(total, g)
		for i := range g.runs {
			w.addPrecisely(sums, &w.runs[i], g.listed)
		}
	})
	return partial{sums, total}
}

// addPrecisely adds the rows of a run to sums, a block at a time.
func (w *worker) addPrecisely(sums []float64, r *run, listed bool) {
	x, direct := w.b.Floats()
	step, block := loop.SumBlock, (*scratch.Buffer[float32])(nil)
	if listed || !direct {
		step, block = min(step, blockValues/w.channels), scratch.Float32.Get(blockValues)
		defer scratch.Float32.Put(block)
	}
	for lo := 0; lo < int(r.Len); lo += step {
		var args loop.PreciseSum
		args.Partial, args.Rows, args.Channels = &sums[0], min(step, int(r.Len)-lo), w.channels
		if block == nil {
			args.X, args.Stride = &x[(r.First+lo)*w.b.Dim+w.channel], w.b.Dim
		} else {
			w.widen(block.Values, r, listed, lo, lo+args.Rows)
			args.X, args.Stride = &block.Values[0], w.channels
		}
		if w.Weighting != Uniform {
			args.Weights = &w.weights[int(r.Slot)+lo]
		}
		wavg.On(w.path).PreciseSum(&args)
	}
}
