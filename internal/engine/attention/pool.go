package attention

import (
	"github.com/wavg/wavg/internal/engine/group"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// Pool is kernels.Attention.Pool on a SIMD path.
func (n *Network) Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) {
	if b.Positions() == 0 || len(dst)+len(weights) == 0 {
		view.Clear(dst)
		return
	}
	b.ClearGaps(weights, 1)
	group.Each(b, 2*blockPositions, n.cost(1), pooling{n, path, dst, weights})
}

// pooling is one call of Pool.
type pooling struct {
	*Network
	path         isa.Path
	dst, weights []float32
}

func (c pooling) Pool(g *group.Group) {
	c.scoreAll(c.path, g.Threads, g.Weights, &g.Batch)
	sum.Pool(c.path, g.Outputs(c.dst), &g.Batch, &sum.Formula{Weights: weights.Source{Kind: weights.Scores, Values: g.Weights, Temperature: 1}, Serial: g.Threads == 1})
	for item := 0; item < g.Count && c.weights != nil; item++ {
		lo, hi := g.Span(item)
		weights.Normalised(c.path, c.weights[g.First+lo:], 1, g.Weights[lo:hi], 1)
	}
}
