package generic

import (
	"math"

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
		w, shares := it.span(weights, 1), it.weights()
		total, scale := totalWeight(&it, w)
		if total == 0 {
			view.Clear(it.span(dx, it.dim))
			view.Clear(it.span(dweights, 1))
			continue
		} else if !isFinite(total) {
			total = math.NaN()
		}
		for _, i := range it.kept {
			shares[i] = share(scale*weightAt(w, i), total)
		}
		if out := it.span(dweights, 1); out != nil {
			view.Clear(out)
			advantage := advantages(&it, shares, it.pooled(dy))
			for _, i := range it.kept {
				out[i] = F(advantage[i] / total * scale)
			}
		}
		spread(it.span(dx, it.dim), &it, shares, it.pooled(dy))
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
		shares := softShares(&it, it.span(scores, 1), temperature)
		if out := it.span(dscores, 1); out != nil {
			view.Clear(out)
			advantage := advantages(&it, shares, it.pooled(dy))
			for _, i := range it.kept {
				out[i] = F(product(shares[i], advantage[i]) / temperature)
			}
		}
		spread(it.span(dx, it.dim), &it, shares, it.pooled(dy))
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
	shares := softWeights(it, scores, temperature)
	var total tally
	for _, i := range it.kept {
		total.add(shares[i])
	}
	for _, i := range it.kept {
		shares[i] = share(shares[i], total.value())
	}
	return shares
}

// advantages is dy·(x − y) for each kept position, where y is Σ share·x.
func advantages[F Float](it *item[F], shares []float64, dy []F) []float64 {
	// A second round removes what the first mean lost to rounding, which is all there is to a share near 1.
	dots, rounds := sized[float64](&it.room.dots, it.length), 2
	for _, i := range it.kept {
		if shares[i] < 0 { // shares that cancel would magnify that loss
			rounds = 1
		}
		dots[i] = 0
		for c, x := range it.row(i) {
			dots[i] += float64(x) * float64(dy[c])
		}
	}
	for range rounds {
		var mean tally
		for _, i := range it.kept {
			mean.add(product(shares[i], dots[i]))
		}
		for _, i := range it.kept {
			dots[i] -= mean.value()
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
	for _, i := range it.kept {
		for c, dy := range dy {
			dx[i*it.dim+c] = F(product(shares[i], float64(dy)))
		}
	}
}
