// Package precision weighs each position by its precision, the inverse of a variance: one that is given, or that of its own channels.
//
// A few items at a time get their weights from a loop, and go to the weighted sum while they are in cache.
// An item with a variance out of the ordinary range gets other weights first (settle.go).
package precision

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/sum"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

const (
	// callPositions is the most that one call of a loop weighs, since it cannot be preempted.
	callPositions = 16 << 10

	sumCost parallel.Cost = 40
)

// Mean is kernels.InverseVarianceMean on a SIMD path.
func Mean(path isa.Path, dst, variance []float32, b *view.Batch[float32], variances []float32) []float32 {
	if len(variances) == b.Positions()*b.Dim {
		return pool.InverseVarianceMean(path, dst, variance, b, variances)
	}
	if len(dst) > 0 {
		EachGroup(b, sumCost*parallel.Cost(b.Dim+2), given{path, dst, variance, variances})
	}
	return dst
}

// given is a call with a variance for each position.
type given struct {
	path                     isa.Path
	dst, combined, variances []float32
}

func (c given) Pool(g *Group) {
	variances := c.variances[g.First:]
	var args loop.InverseVariances
	args.Gated = g.Gate(c.path)
	for done := 0; done < len(g.Weights); done += callPositions {
		args.Weights, args.Variances, args.N = &g.Weights[done], &variances[done], min(callPositions, len(g.Weights)-done)
		wavg.On(c.path).InverseVariances(&args)
	}
	switch {
	case c.combined != nil:
		for item, total := range g.Totals(c.path) {
			combined := 1 / total
			if lo, hi := g.Span(item); total-total != 0 {
				_, combined = settle(g.Weights[lo:hi], variances[lo:hi])
			}
			view.Fill(g.Outputs(c.combined)[item*g.Dim:][:g.Dim], combined)
		}
	case args.Rare:
		settleAll(g, variances)
	}
	weightedMean(c.path, c.dst, g)
}

// weightedMean pools a group by its weights.
func weightedMean(path isa.Path, dst []float32, g *Group) {
	sum.Pool(path, g.Outputs(dst), &g.Batch, &sum.Formula{Weights: weights.Of(g.Weights), Serial: g.Serial})
}
