package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// Sum is Σx over the kept positions, Count×Dim. See kernels.Sum.
func Sum[F Float](dst []F, b Batch[F]) []F {
	return b.linear(check.Pooled("generic.Sum", dst, b.checked()), nil, byOne)
}

// Mean is Σx/n over the n kept positions, Count×Dim. See kernels.Mean.
func Mean[F Float](dst []F, b Batch[F]) []F {
	return b.linear(check.Pooled("generic.Mean", dst, b.checked()), nil, byWeights)
}

// WeightedMean is Σw·x/Σw, Count×Dim. weights is Count×Len, or nil for uniform. See kernels.WeightedMean.
func WeightedMean[F Float](dst []F, b Batch[F], weights []F) []F {
	return b.linear(check.Weighted("generic.WeightedMean", dst, b.checked(), weights), weights, byWeights)
}

// PositionMean gives the k kept positions the weights 1 to k, Count×Dim. See kernels.PositionMean.
func PositionMean[F Float](dst []F, b Batch[F]) []F {
	dst = check.Pooled("generic.PositionMean", dst, b.checked())
	for item := range b.outputs() {
		s, rank := b.sequence(item), 0.0
		combine(part(dst, item, b.Dim), b.Len, byWeights, func(i int) ([]F, float64) {
			if i == 0 { // every pass visits the positions in order
				rank = 0
			}
			row := s.keptRow(i)
			if row != nil {
				rank++
			}
			return row, rank
		})
	}
	return dst
}

func (b *Batch[F]) linear(dst, weights []F, by divisor) []F {
	shortRows, n := b.hasShortRows(), 1.0
	if by == byWeights {
		n = float64(b.Len)
	}
	for item := range b.outputs() {
		if shortRows && weights == nil {
			if sum := plainSum(b.Data[item*b.Len:][:b.Len]); isFinite(sum) {
				dst[item] = F(sum / n)
				continue
			}
		} else if shortRows {
			sum, total, negative := weightedSum(b.Data[item*b.Len:][:b.Len], weights[item*b.Len:])
			if negative == 0 && 0x1p-20 < total && isFinite(sum+total) {
				dst[item] = F(sum / total)
				continue
			}
		}
		s, weights := b.sequence(item), part(weights, item, b.Len)
		linear(part(dst, item, b.Dim), &s, weights, by, func(i int) ([]F, float64) {
			return nonzero(s.keptRow(i), weightAt(weights, i))
		})
	}
	return dst
}

// linear is combine for the positions of a sequence, and faster where the weights and values are ordinary.
// weights are those of term, as a summand holds them.
func linear[F, W Float](dst []F, s *sequence[F], weights []W, by divisor, term terms[F]) {
	sum, divisor, ordinary := weigh(s, weights)
	if by == byOne {
		divisor = 1
	}
	if ordinary && s.dim > 1 {
		var room columns
		for first := 0; first < s.dim; first += len(room) {
			for c, sum := range columnSums(&room, s, &summand[W]{weights: weights}, first) {
				mean, ok := quotient(sum, divisor)
				if !ok {
					mean = exactColumn(first+c, s.length, by, term)
				}
				dst[first+c] = F(mean)
			}
		}
	} else if mean, ok := quotient(sum, divisor); ordinary && ok {
		dst[0] = F(mean)
	} else {
		combine(dst, s.length, by, term)
	}
}

// scalarBlock is how many values of one channel go into a plain sum.
const scalarBlock = 64

// hasShortRows reports whether each item is one plain sum.
func (b *Batch[F]) hasShortRows() bool {
	return b.Dim == 1 && 0 < b.Len && b.Len <= scalarBlock && mask.KeepsAll(b.Mask)
}

// weigh is Σw over the kept positions, and whether that is finite, not 0 and little cancelled.
// If there is one channel, it finds Σw·x on the way.
func weigh[F, W Float](s *sequence[F], weights []W) (sum, total float64, ordinary bool) {
	var sums, totals tally
	negative := 0.0
	for lo, end := s.keeps.Run(0); lo < end; lo, end = s.keeps.Run(end) {
		for hi := lo; lo < end; lo = hi {
			hi = lo + min(scalarBlock, end-lo)
			products, net := 0.0, float64(hi-lo)
			if weights != nil {
				// With more channels, the products are of no use and do no harm.
				var below float64
				products, net, below = weightedSum(s.data[lo:hi], weights[lo:hi])
				negative += below
			} else if s.dim == 1 {
				products = plainSum(s.data[lo:hi])
			}
			sums.add(products)
			totals.add(net)
		}
	}
	total = totals.value()
	return sums.value(), total, isFinite(total) && total != 0 && math.Abs(total) >= (total-negative-negative)/16
}

// weightedSum is Σw·x, Σw and the sum of the negative weights, for a few values.
func weightedSum[F, W Float](x []F, weights []W) (products, net, negative float64) {
	weights = weights[:len(x)]
	for i := 0; i < len(x)-1; i += 2 {
		w0, w1 := float64(weights[i]), float64(weights[i+1])
		products += float64(w0*float64(x[i])) + float64(w1*float64(x[i+1]))
		net += w0 + w1
		if w0 < 0 || w1 < 0 {
			negative += min(w0, 0) + min(w1, 0)
		}
	}
	if last := len(x) - 1; last&1 == 0 {
		w := float64(weights[last])
		return products + float64(w*float64(x[last])), net + w, negative + min(w, 0)
	}
	return products, net, negative
}

// plainSum is for a few values: its error grows with their number.
func plainSum[F Float](x []F) float64 {
	var s0, s1, s2, s3 float64
	for i := 0; i < len(x)-3; i += 4 {
		s0 += float64(x[i])
		s1 += float64(x[i+1])
		s2 += float64(x[i+2])
		s3 += float64(x[i+3])
	}
	for _, v := range x[len(x)&^3:] {
		s0 += float64(v)
	}
	return (s0 + s1) + (s2 + s3)
}
