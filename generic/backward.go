package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/view"
)

// WeightedMeanBackward writes the gradients of [WeightedMean], given dy: dx = dy·w/Σw and dweights = dy·(x − y)/Σw.
// A nil output is skipped. See kernels.WeightedMeanBackward.
func WeightedMeanBackward[F Float](dx, dweights []F, b Batch[F], weights, dy []F) {
	check.WeightedMeanBackward("generic.WeightedMeanBackward", dx, dweights, b.checked(), weights, dy)
	if len(dx)+len(dweights) == 0 {
		return
	}
	it := b.items(dweights)
	defer it.close()
	for it.next() {
		w, shares := it.kept(weights), it.weights()
		total, scale := totalWeight(w, it.n), 1.0
		if total == 0 {
			view.Clear(it.span(dx, it.dim))
			view.Clear(it.span(dweights, 1))
			continue
		}
		if !arith.IsFinite(total) {
			frac, exp := exactSum(w)
			total, scale = math.Ldexp(frac, exp-64)+0*frac, 0x1p-64 // in range if it had only overflowed, and otherwise NaN
		}
		for k := range shares {
			shares[k] = share(scale*arith.WeightAt(w, k), total)
		}
		if out := it.span(dweights, 1); out != nil {
			view.Clear(out)
			for k, advantage := range advantages(it, shares, it.pooled(dy)) {
				out[it.place(k)] = F(advantage / total * scale)
			}
		}
		spread(it.span(dx, it.dim), it, shares, it.pooled(dy))
	}
	b.checked().ClearGaps(dx, b.Dim)
	b.checked().ClearGaps(dweights, 1)
}

// SoftmaxPoolBackward writes the gradients of [SoftmaxPool], given dy: with w = softmax(scores/T),
// dx = dy·w and dscores = dy·(x − y)·w/T. A nil output is skipped. See kernels.SoftmaxPoolBackward.
func SoftmaxPoolBackward[F Float](dx, dscores []F, b Batch[F], scores []F, temperature float64, dy []F) {
	check.SoftmaxPoolBackward("generic.SoftmaxPoolBackward", dx, dscores, b.checked(), scores, temperature, dy)
	if len(dx)+len(dscores) == 0 {
		return
	}
	it := b.items(dscores)
	defer it.close()
	for it.next() {
		shares := softShares(it, it.kept(scores), temperature)
		if out := it.span(dscores, 1); out != nil {
			view.Clear(out)
			for k, advantage := range advantages(it, shares, it.pooled(dy)) {
				out[it.place(k)] = F(product(shares[k], advantage) / temperature)
			}
		}
		spread(it.span(dx, it.dim), it, shares, it.pooled(dy))
	}
	b.checked().ClearGaps(dx, b.Dim)
	b.checked().ClearGaps(dscores, 1)
}

// share is weight/total, which is 0 only for a weight of 0.
func share(weight, total float64) float64 {
	if weight == 0 {
		return 0
	} else if quotient := weight / total; quotient != 0 {
		return quotient
	}
	return faint
}

// softShares is the softmax of an item's scores, which may be its room for weights.
func softShares[F, S Float](it *item[F], scores []S, temperature float64) []float64 {
	shares, s := softWeights(it, scores, temperature)
	for k, w := range shares {
		shares[k] = share(w, s.Total)
	}
	return shares
}

// advantages is dy·(x − y) for each kept position, where y is Σ share·x.
func advantages[F Float](it *item[F], shares []float64, dy []F) []float64 {
	dots := sized[float64](&it.room, forDots, it.n)
	for k := range dots {
		dots[k] = dot(it.row(k), dy)
	}
	// A second round removes what the first mean lost to rounding, which is all there is to a share near 1.
	rounds := 2
	if least(shares, 1) < 0 { // shares that cancel would magnify that loss
		rounds = 1
	}
	for range rounds {
		var total tally
		for k, dot := range dots {
			total.add(product(shares[k], dot))
		}
		mean := total.value()
		for k := range dots {
			dots[k] -= mean
		}
	}
	return dots
}

// spread sets an item's dx, unless that is nil, to share·dy.
func spread[F Float](dx []F, it *item[F], shares []float64, dy []F) {
	if len(dx) == 0 {
		return
	}
	it.clearMasked(dx, it.dim)
	for k, share := range shares {
		products(dx[it.place(k)*it.dim:], share, dy)
	}
}

// products sets dst to the product of w with each of x.
func products[D, F Float](dst []D, w float64, x []F) {
	if math.Abs(w) > faint {
		scaled(dst, x, w)
		return
	}
	for i, x := range x {
		dst[i] = D(product(w, float64(x)))
	}
}
