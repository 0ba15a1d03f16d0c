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
	threads := parallel.Threads(b.Positions(), positionCost+parallel.Cost(b.Dim)*elementCost)
	if threads > 1 && b.Count >= parallel.SharesPerThread*threads {
		w, b := w, *b // only these copies escape
		parallel.Do(threads, b.Count, func(lo, hi int) { w.some(&b, lo, hi, false) })
		return
	}
	w.some(b, 0, b.Count, threads > 1)
}

// some takes items first to end. If it is threaded, threads may share the positions of each.
func (w *weighted) some(b *view.Batch[float32], first, end int, threaded bool) {
	if b.Dim == 1 {
		w.bands(b, first, end, threaded)
	} else {
		w.items(b, first, end, threaded)
	}
}

// items takes those from first to end one at a time.
func (w *weighted) items(b *view.Batch[float32], first, end int, threaded bool) {
	longest := read.Longest(b, first, end)
	wide, narrow := scratch.Float64.Get(2*longest), scratch.Float32.Get(longest)
	defer scratch.Float64.Put(wide)
	defer scratch.Float32.Put(narrow)
	for item := first; item < end; item++ {
		// Only the positions from the first kept one to the last are read.
		start, stop := b.Span(item)
		keeps := b.Keeps(item)
		lo, hi := keeps.Run(0)
		holes := false
		if next, after := keeps.Run(hi); next < after {
			hi, holes = keeps.Last()+1, true
		}
		var weights []float32
		if w.weights != nil && !holes {
			weights = w.weights[start+lo : start+hi]
		} else {
			weights = w.masked(narrow.Values[:hi], keeps, start)[lo:]
		}
		shares := w.shares(wide.Values[:hi-lo], weights)
		if shares.Total == 0 {
			w.clear(b.Dim, start, stop)
			continue
		}
		dots, dy := wide.Values[longest:][:hi-lo], w.dy[item*b.Dim:][:b.Dim]
		if threads := parallel.Threads((hi-lo)*b.Dim, elementCost); threaded && threads > 1 {
			w, b, first := *w, *b, start+lo // only these copies escape
			parallel.Do(threads, hi-lo, func(from, to int) { w.positions(&b, first, from, to, shares, dots, dy) })
		} else {
			w.positions(b, start+lo, 0, hi-lo, shares, dots, dy)
		}
		if w.dweights != nil {
			w.byWeights(w.dweights[start:][:hi], keeps, holes, shares, dots)
		}
		w.clear(b.Dim, start, start+lo)
		w.clear(b.Dim, start+hi, stop)
	}
}

// masked fills room with the first weights of the item that starts at a position, and skips the masked ones by their weight.
func (w *weighted) masked(room []float32, keeps mask.Item, start int) []float32 {
	if w.weights != nil {
		view.Copy(room, w.weights[start:][:len(room)])
	} else {
		fill(room, 1)
	}
	mask.Fill(&keeps, room, w.skipped())
	return room
}

// skipped is the weight or the score that skips a position.
func (w *weighted) skipped() float32 {
	if w.temperature > 0 {
		return float32(math.Inf(-1))
	}
	return 0
}

func fill(s []float32, value float32) {
	for i := range s {
		s[i] = value
	}
}

func (w *weighted) shares(room []float64, weights []float32) Shares {
	if w.temperature > 0 {
		return SoftmaxShares(w.path, room, weights, w.temperature)
	}
	return weightShares(w.path, room, weights)
}

// positions finds the dots of shares from to to, and then writes their dx, which may be the data. Share 0 is position first.
func (w *weighted) positions(b *view.Batch[float32], first, from, to int, shares Shares, dots []float64, dy []float32) {
	if w.dweights != nil {
		Dots(w.path, dots[from:to], b, first+from, dy)
	}
	if w.dx != nil {
		shares.Spread(w.path, w.dx[(first+from)*b.Dim:], b.Dim, from, to, dy)
	}
}

// byWeights writes the gradients of the shares to the end of dweights, which starts with their item.
func (w *weighted) byWeights(dweights []float32, keeps mask.Item, holes bool, shares Shares, dots []float64) {
	dst := dweights[len(dweights)-len(dots):]
	if w.temperature > 0 {
		shares.ScoreGradients(w.path, dst, dots, w.temperature)
		return
	}
	shares.weightGradients(w.path, dst, dots)
	if holes { // a weight of 0 has a gradient, and a masked one has none
		mask.Fill(&keeps, dweights, 0)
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
