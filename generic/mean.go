package generic

import "github.com/wavg/wavg/internal/check"

// Sum is Σx over the kept positions, Count×Dim. See kernels.Sum.
func Sum[F Float](dst []F, b Batch[F]) []F {
	return b.sums(check.Pooled("generic.Sum", dst, b.checked()), nil)
}

// WeightedSum is Σw·x, Count×Dim. weights has one for each position, or is nil for ones. See kernels.WeightedSum.
func WeightedSum[F Float](dst []F, b Batch[F], weights []F) []F {
	return b.sums(check.Weighted("generic.WeightedSum", dst, b.checked(), weights), weights)
}

// Mean is Σx/n over the n kept positions, Count×Dim. See kernels.Mean.
func Mean[F Float](dst []F, b Batch[F]) []F {
	return b.means(check.Pooled("generic.Mean", dst, b.checked()), nil)
}

// WeightedMean is Σw·x/Σw, Count×Dim. weights has one for each position, or is nil for uniform. See kernels.WeightedMean.
func WeightedMean[F Float](dst []F, b Batch[F], weights []F) []F {
	return b.means(check.Weighted("generic.WeightedMean", dst, b.checked(), weights), weights)
}

// PositionMean gives the k kept positions the weights 1 to k, Count×Dim. See kernels.PositionMean.
func PositionMean[F Float](dst []F, b Batch[F]) []F {
	dst = check.Pooled("generic.PositionMean", dst, b.checked())
	it := b.items()
	defer it.close()
	var ranks []float64
	for it.next() {
		if it.n > len(ranks) {
			ranks = it.weights()
			for k := range ranks {
				ranks[k] = float64(k + 1)
			}
		}
		n := float64(it.n)
		quotients(it.pooled(dst), it, ranks[:it.n], n*(n+1)/2)
	}
	return dst
}

func (b *Batch[F]) sums(dst, weights []F) []F {
	it := b.items()
	defer it.close()
	for it.next() {
		quotients(it.pooled(dst), it, it.kept(weights), 1)
	}
	return dst
}

func (b *Batch[F]) means(dst, weights []F) []F {
	it := b.items()
	defer it.close()
	for it.next() {
		weightedMean(it.pooled(dst), it, it.kept(weights))
	}
	return dst
}
