package kernels

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/lanczos"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

const (
	gramCost     cost = 70
	minErrorCost      = 6 * gramCost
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
// Lanczos iteration in float64 finds w, typically in 5 to 60 passes over the item and never more than 1,200.
// The error is at most 1e-5 × the item's largest |x| while the top two singular values differ by 1e-6 of their size,
// and grows in inverse proportion to a smaller gap. Only where Len and Dim both exceed 1,000, and hundreds of
// singular values crowd the top, can the passes run out first; w then reconstructs almost as well as the best.
func MinErrorPool(dst, weights []float32, b Batch) []float32 {
	out := check.PooledWithWeights("kernels.MinErrorPool", dst, weights, checked(&b))
	path := currentPath()
	if threads := threadsFor(len(b.Data), minErrorCost); threads > 1 && b.Count > 1 {
		whole := b
		inParallel(threads, b.Count, func(lo, hi int) {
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
		g := gram{path, b.Data[item*b.Len*b.Dim:], b.Dim, kept, u, rest[b.Len:], threaded}
		lanczos.Top(v, lanczos.Float32Tolerance, traceBound(path, g.x, b.Dim, keeps), g.multiply)
		g.multiply(pooled, v)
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

// traceBound is a little more than Σx² over the kept rows, or +Inf if that does not fit float32.
func traceBound(path isa.Path, x []float32, dim int, keeps mask.Item) float64 {
	sum := 0.0
	for lo, hi := keeps.Run(0); lo < hi; lo, hi = keeps.Run(hi) {
		for piece := range slices.Chunk(x[lo*dim:hi*dim], squaresPiece) {
			sum += float64(sumSquares(path, piece))
		}
	}
	if !safeSquares(sum) {
		return math.Inf(1)
	}
	return sum * 1.0001
}

// gram is XᵀX, for the kept rows of one item.
type gram struct {
	path     isa.Path
	x        []float32
	dim      int
	rows     []int
	along    []float64 // X·v, from the last product
	partial  []float64 // room for the product of each segment
	threaded bool
}

// gramSegments says into how many parts the rows are cut for threads. It depends only on the shape, and so do the sums.
func gramSegments(rows, dim int) int { return max(1, min(16, rows/8, rows*dim>>20)) }

// multiply sets y to XᵀX·v.
func (g *gram) multiply(y, v []float64) {
	segments := gramSegments(len(g.rows), g.dim)
	if segments == 1 {
		g.segment(y, v, 0, len(g.rows))
		return
	}
	if threads := threadsFor(len(g.rows)*g.dim, gramCost); g.threaded && threads > 1 {
		shared := *g
		inParallel(threads, segments, func(lo, hi int) { shared.segments(v, lo, hi, segments) })
	} else {
		g.segments(v, 0, segments, segments)
	}
	clear(y)
	for s := range segments {
		for c, x := range g.partial[s*g.dim:][:g.dim] {
			y[c] += x
		}
	}
}

func (g *gram) segments(v []float64, lo, hi, of int) {
	size := (len(g.rows) + of - 1) / of
	for s := lo; s < hi; s++ {
		g.segment(g.partial[s*g.dim:][:g.dim], v, s*size, min((s+1)*size, len(g.rows)))
	}
}

// segment is multiply for the kept rows lo to hi.
func (g *gram) segment(y, v []float64, lo, hi int) {
	clear(y)
	for step := 4 + 1<<17/(g.dim+32)&^3; lo < hi; lo += step {
		wavg.Gram(g.path, &loop.Gram{X: &g.x[0], Dim: g.dim, Rows: g.rows[lo:min(lo+step, hi)], V: &v[0], Y: &y[0], Along: &g.along[lo]})
	}
}
