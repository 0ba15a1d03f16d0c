package sum

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// settleRare settles each item of a group that the loop has marked.
func (w *worker) settleRare(dst []float32, stride, item int, g group) {
	var rare [groupRuns]bool // settling an item takes over the runs
	for i := range g.runs {
		rare[i] = w.runs[i].Rare
	}
	for i := range g.runs {
		if rare[i] {
			w.settle(dst[i*stride:][:w.channels], item+i)
		}
	}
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
	w.eachRun(it.lo, it.hi, func(i int, listed bool) {
		t, _ := w.derive(&w.runs[i], listed, &s)
		total += t
		w.addPrecisely(sums, &w.runs[i], listed)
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
		if w.weighting != Uniform {
			args.Weights = &w.weights[int(r.Slot)+lo]
		}
		wavg.PreciseSum(w.path, &args)
	}
}
