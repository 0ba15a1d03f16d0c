// Package pool folds float32 batches along Len: the extremes, the power means, the softmax, the spread, and the sums of one channel.
//
// Every call takes one route:
//
//  1. Share: threads take ranges of items and strips of channels, and cut those into tiles (job.go).
//  2. Make runs: each item of a tile (tile.go) is trimmed to its run (runs.go). It is read as blocks of float32, in which a hole
//     has the weight 0 (read.go). Short rows of one channel are laid side by side (transpose.go).
//  3. Fold: a generated loop gathers the blocks into planes, which have an entry for each output (fold.go, weights.go).
//  4. Finish: another loop turns the planes into results. It makes NaN of those that it cannot vouch for, which are rare.
//  5. Fall back: package f64 works the rare results out again, and the tile delivers them all (deliver.go).
//
// Steps 3 and 4 are the quick pass, which each kernel has as a function of a tile. An exponent or a temperature that has none goes to package f64 whole.
// One plain vector needs no tile (vector.go).
package pool

import (
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

type (
	batch   = view.Batch[float32]
	formula = f64.Formula[float32]
)

// A job is what a checked call computes, and where that goes.
type job struct {
	path isa.Path
	formula
	quickPass
	deliver func(*tile)

	dst, second []float32 // Count×Dim; second may be nil
	out         []float32 // of Softmax: one for each value
	moments     *running.Moments
	powers      *running.Powers
}

// A quickPass works out a formula's results in float32. The zero quickPass stands for a formula that has none.
type quickPass struct {
	cost    parallel.Cost // of one value
	results func(*tile)   // folds the tile, and finishes it
}

// lightCost is that of the passes that reading bounds.
const lightCost parallel.Cost = 40

// pooled sets dst to the results of a formula, and second, unless it is nil, to its second results.
func pooled(path isa.Path, dst, second []float32, b *batch, f *formula, pass quickPass) []float32 {
	if pass.results == nil {
		return f64.Pool(path, dst, second, b, f)
	}
	j := job{path: path, formula: *f, quickPass: pass, deliver: (*tile).deliverResults, dst: dst, second: second}
	j.run(b)
	return dst
}

func (j *job) run(b *batch) {
	if b.Count == 0 || b.Dim == 0 {
		return
	}
	if threads := parallel.Threads(b.Effort(), j.cost*parallel.Cost(b.Dim)); threads > 1 {
		share(*j, *b, threads)
	} else {
		j.do(b, parallel.All(b))
	}
}

// share takes copies, so that a call on one goroutine can keep its own on the stack.
func share(j job, b batch, threads int) {
	cut := parallel.Cut{Strip: loop.MaxOutputs, Long: 2 * leastPart / lanesPerPosition(b.Dim)}
	parallel.Items(threads, &b, cut, func(task parallel.Task) { j.do(&b, task) })
}

// do covers a task with tiles.
func (j *job) do(b *batch, task parallel.Task) {
	t := idleTiles.Get().(*tile)
	t.start(j, b, task.Threads)
	for item := task.Item; item < task.End; item += t.items {
		for channel := task.Channel; channel < task.Channel+task.Channels; channel += loop.MaxOutputs {
			t.take(item, task.End, channel)
			t.args.Outputs, t.args.Rare = t.items*t.channels, false
			j.results(t)
			j.deliver(t)
		}
	}
	t.release()
}

// weights are the caller's, or nil.
func (j *job) weights() []float32 {
	if j.Kind == f64.InverseVarianceMean {
		return nil
	}
	return j.Side
}

// variances has one for each value, or is nil.
func (j *job) variances() []float32 {
	if j.Kind == f64.InverseVarianceMean {
		return j.Side
	}
	return nil
}

// isRanked reports whether the kept positions weigh 1, 2, 3 and so on.
func (j *job) isRanked() bool { return j.Kind == f64.PositionMean }
