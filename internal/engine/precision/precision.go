// Package precision is InverseVariancePool, which weighs each position by the inverse of the variance of its own channels.
//
// A few items at a time get those variances in float64 (distances.go), and go to the weighted sum while they are in cache.
package precision

import (
	"math"

	"github.com/wavg/wavg/internal/engine/group"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const distanceCost, sumCost parallel.Cost = 70, 40

// Pool is kernels.InverseVariancePool on a SIMD path.
func Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) []float32 {
	if len(dst) == 0 {
		view.Clear(weights)
		return dst
	}
	const cachedValues = 32 << 10
	b.ClearGaps(weights, 1)
	group.Each(b, cachedValues/max(b.Dim, 8), (distanceCost+sumCost)*parallel.Cost(b.Dim), pooling{path, dst, weights})
	return dst
}

// pooling is one call of Pool.
type pooling struct {
	path         isa.Path
	dst, weights []float32
}

func (c pooling) Pool(g *group.Group) {
	n := len(g.Weights)
	buffer, list := scratch.Float64.Get(2*n), scratch.Int.Get(n)
	defer scratch.Float64.Put(buffer)
	defer scratch.Int.Put(list)
	kept := read.AppendKept(c.path, list.Values[:0], &g.Batch, 0, n)
	d := distances{c.path, &g.Batch, buffer.Values[:n], buffer.Values[n:]}
	if len(kept) > 0 {
		d.share(kept[0], kept[len(kept)-1]+1, g.Threads)
	}
	view.Clear(g.Weights)
	for item := range g.Count {
		_, end := g.Span(item)
		count := 0
		for count < len(kept) && kept[count] < end {
			count++
		}
		weigh(g.Weights, kept[:count], &d)
		kept = kept[count:]
	}
	if c.weights != nil {
		view.Copy(c.weights[g.First:][:n], g.Weights)
	}
	sum.Pool(c.path, g.Outputs(c.dst), &g.Batch, &sum.Formula{Weights: weights.Of(g.Weights), Serial: g.Threads == 1})
}

// weigh gives the kept positions of an item weights that add up to 1. If some have no spread, those get all the weight.
func weigh(weights []float32, kept []int, d *distances) {
	// The spreads of float32 values, and their inverses, are well inside the range of float64.
	const exact = 0x1p900 // the precision of no spread, beside which no other shows
	inverseDim, precisions, total := 1/float64(d.b.Dim), d.squares, 0.0
	for _, i := range kept {
		spread := d.squares[i] - float64(d.sums[i]*inverseDim*d.sums[i])
		precisions[i] = exact
		if spread > 0 {
			precisions[i] = 1 / spread
		} else if math.IsNaN(spread) {
			precisions[i] = spread
		}
		total += precisions[i]
	}
	scale := 1 / total
	for _, i := range kept {
		weights[i] = float32(precisions[i] * scale)
	}
}
