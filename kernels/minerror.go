package kernels

import (
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/lanczos"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

const (
	gramCost     parallel.Cost = 70
	minErrorCost               = 6 * gramCost
)

// MinErrorPool is p = Σw·x, Count×Dim, with the weights that let p best reconstruct the item, each position by its own multiple of p:
// they minimise Σ|xᵢ − cᵢ·p|². (With every cᵢ fixed at 1, the best p is [Mean].)
// weights, unless nil, receives w, Count×Len, which is 0 where masked.
//
// w is the top singular vector over the kept positions, scaled to Σ|w| = 1. Its sign makes Σw positive.
// Where Σw is within 1e-9 of 0, the first weight of a larger size is made positive instead.
// If the top singular values tie, w is one of the equally good vectors.
// Kept positions that are all zeros get equal weights, and an item that keeps nothing gives zeros in both outputs.
// A kept value that is not finite makes the item and its kept weights NaN.
//
// Lanczos iteration, checked in float64, finds w, typically in 5 to 60 passes over the item and never more than 1,200.
// Where Σw is within 1e-5 of 0 it runs a second time, to be sure of the sign.
// The error is at most 1e-5 × the item's largest |x| while the top two singular values differ by 1e-6 of their size,
// and grows in inverse proportion to a smaller gap. Only where Len and Dim both exceed 1,000, and hundreds of
// singular values crowd the top, can the passes run out first; w then reconstructs almost as well as the best.
func MinErrorPool(dst, weights []float32, b Batch) []float32 {
	out := check.PooledWithWeights("kernels.MinErrorPool", dst, weights, viewOf(&b))
	path := isa.Current()
	if threads := parallel.Threads(len(b.Data), minErrorCost); threads > 1 && b.Count > 1 {
		whole := b
		parallel.Do(threads, b.Count, func(lo, hi int) {
			minErrorPool(path, out[lo*whole.Dim:hi*whole.Dim], optional(weights, lo*whole.Len, hi*whole.Len), items(&whole, lo, hi-lo), false)
		})
	} else {
		minErrorPool(path, out, weights, b, true)
	}
	return out
}

// optional is s[lo:hi], or nil if s is.
func optional(s []float32, lo, hi int) []float32 {
	if s == nil {
		return nil
	}
	return s[lo:hi]
}

// leastToEstimate is the number of positions and of channels from which products in float32 save more than a second run costs.
const leastToEstimate = 24

var positionLists scratch.Pool[int]

func minErrorPool(path isa.Path, dst, weights []float32, b Batch, threaded bool) {
	if !path.SIMD() || len(b.Data) == 0 {
		generic.MinErrorPool(dst, weights, b)
		return
	}
	positions := positionLists.Get(b.Len)
	defer positionLists.Put(positions)
	buffer := scratch.Float64.Get(b.Len + (2+gramSegments(b.Len, b.Dim))*b.Dim)
	defer scratch.Float64.Put(buffer)
	v, pooled, rest := buffer.Values[:b.Dim], buffer.Values[b.Dim:][:b.Dim], buffer.Values[2*b.Dim:]
	clear(weights)
	for item := range b.Count {
		kept, keeps := positions.Values[:0], mask.ItemOf(b.Mask, item, b.Len)
		for lo, hi := keeps.Run(0); lo < hi; lo, hi = keeps.Run(hi) {
			for i := lo; i < hi; i++ {
				kept = append(kept, i)
			}
		}
		u := rest[:len(kept)]
		g := gram{path: path, x: b.Data[item*b.Len*b.Dim:], dim: b.Dim, rows: kept, along: u, pooled: pooled, partial: rest[b.Len:], threaded: threaded}
		matrix := lanczos.Matrix{Multiply: g.multiply, Estimate: g.estimate, Mix: g.mix, Trace: traceBound(path, g.x, b.Dim, keeps)}
		if b.Dim < lineFloats {
			matrix.Mix = lanczos.Mix
		}
		if min(len(kept), b.Dim) < leastToEstimate || math.IsInf(matrix.Trace, 1) {
			matrix.Estimate = nil
		}
		if !lanczos.Top(v, lanczos.Float32Tolerance, matrix) || !lanczos.Settled(u, pooled, v) {
			g.multiply(pooled, v)
		}
		if lanczos.SignInDoubt(u) {
			lanczos.Top(v, lanczos.Float64Tolerance, lanczos.Matrix{Multiply: g.multiply, Mix: matrix.Mix, Trace: math.Inf(1)})
			g.multiply(pooled, v)
		}
		if !slices.ContainsFunc(u, func(x float64) bool { return x != 0 }) {
			for i := range u {
				u[i] = 1
			}
		}
		factor := lanczos.Orient(u)
		if len(kept) == 0 {
			factor = 0
		}
		for c, x := range pooled {
			dst[item*b.Dim+c] = float32(x * factor)
		}
		if weights != nil {
			for i, position := range kept {
				weights[item*b.Len+position] = float32(u[i] * factor)
			}
		}
	}
}
