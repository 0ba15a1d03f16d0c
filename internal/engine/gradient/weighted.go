package gradient

import (
	"math"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	elementCost  parallel.Cost = 250
	positionCost parallel.Cost = 2000
)

// weighted is the backward pass of a mean in which each position has a weight or a score.
type weighted struct {
	path         isa.Path
	dx, dweights []float32
	weights, dy  []float32 // nil weights are ones
	temperature  float64   // above 0 if the weights are scores
}

// WeightedMean is kernels.WeightedMeanBackward on a SIMD path.
func WeightedMean(path isa.Path, dx, dweights []float32, b *view.Batch[float32], weights, dy []float32) {
	weighted{path: path, dx: dx, dweights: dweights, weights: weights, dy: dy}.run(b)
}

// SoftmaxPool is kernels.SoftmaxPoolBackward on a SIMD path.
func SoftmaxPool(path isa.Path, dx, dscores []float32, b *view.Batch[float32], scores []float32, temperature float64, dy []float32) {
	weighted{path, dx, dscores, scores, dy, temperature}.run(b)
}

func (w weighted) run(b *view.Batch[float32]) {
	if len(w.dx)+len(w.dweights) == 0 {
		return
	}
	b.ClearGaps(w.dx, b.Dim)
	b.ClearGaps(w.dweights, 1)
	cost := positionCost + parallel.Cost(b.Dim)*elementCost
	if threads := parallel.Threads(b.Positions(), cost); threads > 1 {
		w, b := w, *b // only these copies escape
		parallel.Items(threads, &b, parallel.Cut{Long: parallel.WorthSharing(cost)}, func(task parallel.Task) { w.items(&b, task) })
		return
	}
	w.items(b, parallel.All(b))
}

// A workspace has an entry for each position of the longest item.
type workspace struct {
	shares, dots []float64
	weights      []float32 // with the weight that skips a position in place of those that are masked
	words        []uint64
	short        []float32 // the values of a short run
}

func (w *weighted) items(b *view.Batch[float32], task parallel.Task) {
	n := read.Longest(b, task.Item, task.End)
	wide, narrow, words := scratch.Float64.Get(2*n), scratch.Float32.Get(n+shortValues), scratch.Uint64.Get(mask.WordsFor(n))
	defer scratch.Float64.Put(wide)
	defer scratch.Float32.Put(narrow)
	defer scratch.Uint64.Put(words)
	var room [32]read.Run
	space := workspace{wide.Values[:n], wide.Values[n:], narrow.Values[:n], words.Values, narrow.Values[n:]}
	for first := task.Item; first < task.End; first += len(room) {
		runs := room[:min(len(room), task.End-first)]
		read.Runs(w.path, runs, b, first)
		for i, run := range runs {
			start, end := b.Span(first + i)
			if lo, hi := w.item(&space, b, first+i, run, task.Threads); hi-lo < end-start {
				w.clear(b.Dim, start, lo)
				w.clear(b.Dim, hi, end)
			}
		}
	}
}

// item writes the gradients of an item's positions lo to hi. Those of the others are zero.
func (w *weighted) item(space *workspace, b *view.Batch[float32], item int, run read.Run, threads int) (lo, hi int) {
	n, dy := run.Hi-run.Lo, w.dy[item*b.Dim:][:b.Dim]
	if n == 0 || isShort(run, b.Dim) && w.short(space, b, run, dy) {
		return run.Lo, run.Hi
	}
	weights := space.weights[:n]
	if w.weights == nil {
		view.Fill(weights, 1)
	} else {
		weights = w.weights[run.Lo:run.Hi]
	}
	var kept mask.Bitmap
	if run.HasHoles() {
		kept = read.Kept(w.path, space.words, b, run.Lo, run.Hi)
		read.Fill(w.path, space.weights, weights, kept, run.Lo, w.skipped())
		weights = space.weights[:n]
	}
	shares := w.shares(space.shares[:n], weights)
	if shares.Total == 0 {
		return run.Lo, run.Lo
	}

	dots := space.dots[:n]
	if threads > 1 {
		w, b := *w, *b // only these copies escape
		parallel.Do(threads, n, func(from, to int) { w.positions(&b, run.Lo, from, to, shares, dots, dy) })
	} else {
		w.positions(b, run.Lo, 0, n, shares, dots, dy)
	}

	if w.dweights == nil {
		return run.Lo, run.Hi
	}
	dweights := w.dweights[run.Lo:run.Hi]
	if w.temperature > 0 {
		shares.ScoreGradients(w.path, dweights, dots, w.temperature)
		return run.Lo, run.Hi
	}
	shares.weightGradients(w.path, dweights, dots)
	if run.HasHoles() { // a weight of 0 has a gradient, and a masked one has none
		read.Fill(w.path, dweights, dweights, kept, run.Lo, 0)
	}
	return run.Lo, run.Hi
}

// skipped is the weight or the score that skips a position.
func (w *weighted) skipped() float32 {
	if w.temperature > 0 {
		return float32(math.Inf(-1))
	}
	return 0
}

func (w *weighted) shares(room []float64, weights []float32) Shares {
	if w.temperature > 0 {
		return SoftmaxShares(w.path, room, weights, w.temperature)
	}
	return weightShares(w.path, room, weights)
}

// positions sets dots[from:to] to x·dy and then writes the dx of those positions, which may overwrite x. Entry 0 is position first.
func (w *weighted) positions(b *view.Batch[float32], first, from, to int, shares Shares, dots []float64, dy []float32) {
	if w.dweights != nil {
		Dots(w.path, dots[from:to], b, first+from, dy)
	}
	if w.dx != nil {
		shares.Spread(w.path, w.dx[(first+from)*b.Dim:], b.Dim, from, to, dy)
	}
}

// clear zeroes both gradients of positions lo to hi.
func (w *weighted) clear(dim, lo, hi int) {
	if lo < hi && w.dx != nil {
		view.Clear(w.dx[lo*dim : hi*dim])
	}
	if lo < hi && w.dweights != nil {
		view.Clear(w.dweights[lo:hi])
	}
}
