package precision

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const distanceCost parallel.Cost = 70

// Pool is kernels.InverseVariancePool on a SIMD path.
func Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) []float32 {
	if len(dst) == 0 {
		view.Clear(weights)
		return dst
	}
	b.ClearGaps(weights, 1)
	EachGroup(b, (distanceCost+sumCost)*parallel.Cost(b.Dim), own{path, dst, weights})
	return dst
}

// own is a call in which each position has the variance of its own channels.
type own struct {
	path        isa.Path
	dst, shares []float32
}

func (c own) Pool(g *Group) {
	n := len(g.Weights)
	buffer := scratch.Float64.Get(2 * (n + 16))
	d := distances{c.path, &g.Batch, buffer.Values[:n], buffer.Values[n+16:][:n]}
	var args loop.RowPrecisions
	args.Gated, args.InverseDim = g.Gate(c.path), 1/float64(g.Dim)
	if !args.Gated || g.Dim < 32 { // short rows cost less than finding the padding
		d.share(0, n, g.Serial)
	} else {
		for item := range g.Count {
			lo, _ := g.Span(item)
			keeps := g.Keeps(item)
			d.share(lo+max(keeps.First(), 0), lo+keeps.Last()+1, g.Serial)
		}
	}
	for done := 0; done < n; done += callPositions {
		args.Weights, args.Sums, args.Squares, args.N = &g.Weights[done], &d.sums[done], &d.squares[done], min(callPositions, n-done)
		wavg.On(c.path).RowPrecisions(&args)
	}
	switch {
	case c.shares != nil:
		for item, quick := range g.Totals(c.path) {
			lo, hi := g.Span(item)
			total := float64(quick)
			if total-total != 0 {
				total, _ = settle(g.Weights[lo:hi], d.squares[lo:hi])
			}
			shareOut(c.shares[g.First+lo:], g.Weights[lo:hi], total)
		}
	case args.Rare:
		settleAll(g, d.squares)
	}
	scratch.Float64.Put(buffer)
	weightedMean(c.path, c.dst, g)
}

// shareOut sets shares to the weights over their total.
func shareOut(shares, weights []float32, total float64) {
	shares, scale := shares[:len(weights)], 1/total
	for i, w := range weights {
		if w != 0 {
			w = float32(float64(w) * scale)
		}
		shares[i] = w
	}
}
