package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/lanczos"
	"github.com/wavg/wavg/internal/scratch"
)

// MinErrorPool is Σw·x, Count×Dim, where w is the top singular vector over positions, scaled to Σ|w| = 1 with Σw ≥ 0.
// weights, unless nil, receives w, Count×Len. See kernels.MinErrorPool.
func MinErrorPool[F Float](dst, weights []F, b Batch[F]) []F {
	dst = check.PooledWithWeights("generic.MinErrorPool", dst, weights, b.checked())
	if len(dst)+len(weights) == 0 {
		return dst
	}
	buffer := scratch.Float64.Get(b.Len + b.Dim)
	defer scratch.Float64.Put(buffer)
	u, v := buffer.Values[:b.Len], buffer.Values[b.Len:]
	for item := range b.Count {
		s := b.sequence(item)
		s.topSingularVectors(u, v)
		factor := lanczos.Orient(u)
		weight := func(i int) float64 {
			if u[i] == 0 {
				return 0
			}
			return float64(u[i] * factor)
		}
		combine(part(dst, item, b.Dim), b.Len, byOne, func(i int) ([]F, float64) { return nonzero(s.row(i), weight(i)) })
		out := part(weights, item, b.Len)
		for i := range out {
			out[i] = F(weight(i))
		}
	}
	return dst
}

// topSingularVectors sets u and v to multiples of the top singular vectors over positions and over channels.
// u is 0 at masked positions. At the others it is 1 if they are all zeros, and NaN if a value is not finite.
func (s *sequence[F]) topSingularVectors(u, v []float64) {
	largest := 0.0
	for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
		largest = max(largest, largestMagnitude(s.data[lo*s.dim:hi*s.dim]))
	}
	scale := unitScale(largest)
	lanczos.Top(v, lanczos.Float64Tolerance, lanczos.Matrix{Trace: math.Inf(1), Mix: lanczos.Mix, Multiply: func(y, x []float64) {
		clear(y)
		for i := range s.length {
			if row := s.keptRow(i); row != nil {
				along := project(row, x, scale) * scale
				for c, value := range row[:len(y)] {
					y[c] += float64(along * float64(value))
				}
			}
		}
	}})
	for i := range u {
		switch row := s.keptRow(i); {
		case !s.keeps.Keeps(i):
			u[i] = 0
		case largest == 0:
			u[i] = 1
		case !isFinite(largest):
			u[i] = math.NaN()
		default:
			u[i] = project(row, v, scale)
		}
	}
}

// project is Σ scale·x·v.
func project[F Float](x []F, v []float64, scale float64) float64 {
	var even, odd float64
	for ; len(x) >= 2 && len(v) >= 2; x, v = x[2:], v[2:] {
		even += float64(float64(x[0]) * scale * v[0])
		odd += float64(float64(x[1]) * scale * v[1])
	}
	if len(x) == 1 {
		even += float64(float64(x[0]) * scale * v[0])
	}
	return even + odd
}
