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
	shortRows, n := b.Dim == 1 && 0 < b.Len && b.Len <= scalarBlock && weights == nil && mask.KeepsAll(b.Mask), 1.0
	if by == byWeights {
		n = float64(b.Len)
	}
	for item := range b.outputs() {
		if shortRows {
			if sum := plainSum(b.Data[item*b.Len:][:b.Len]); isFinite(sum) {
				dst[item] = F(sum / n)
				continue
			}
		}
		s := b.sequence(item)
		s.weights = part(weights, item, b.Len)
		if b.Dim == 1 {
			if result, ok := s.scalarLinear(by); ok {
				dst[item] = F(result)
				continue
			}
		}
		combine(part(dst, item, b.Dim), b.Len, by, func(i int) ([]F, float64) {
			return nonzero(s.keptRow(i), weightAt(s.weights, i))
		})
	}
	return dst
}

// scalarBlock is how many values of one channel go into a plain sum.
const scalarBlock = 64

// scalarLinear is a short cut for one channel of ordinary values and weights, and reports whether they were.
func (s *sequence[F]) scalarLinear(by divisor) (result float64, ok bool) {
	var sum, net tally
	gross := 0.0
	for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
		for lo < hi {
			x := s.data[lo:][:min(scalarBlock, hi-lo)]
			if s.weights == nil {
				sum.add(plainSum(x))
				net.add(float64(len(x)))
			} else {
				var products, weights float64
				for i, w := range s.weights[lo:][:len(x)] {
					products += float64(float64(w) * float64(x[i]))
					weights += float64(w)
					gross += math.Abs(float64(w))
				}
				sum.add(products)
				net.add(weights)
			}
			lo += len(x)
		}
	}
	divisor := 1.0
	if by == byWeights {
		divisor = net.value()
	}
	result, ok = quotient(sum.value(), divisor)
	return result, ok && divisor != 0 && math.Abs(divisor) >= gross/16
}

// plainSum is for a few values: its error grows with their number.
func plainSum[F Float](x []F) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4; x = x[4:] {
		s0 += float64(x[0])
		s1 += float64(x[1])
		s2 += float64(x[2])
		s3 += float64(x[3])
	}
	for _, v := range x {
		s0 += float64(v)
	}
	return (s0 + s1) + (s2 + s3)
}
