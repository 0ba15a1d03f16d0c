package kernels

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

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
	path          isa.Path
	x             []float32
	dim           int
	rows          []int
	along, pooled []float64 // X·v and XᵀX·v, from the last call of multiply
	partial       []float64 // room for the product of each segment
	threaded      bool
	rough         bool // the product under way is in float32
}

// gramSegments says into how many parts the rows are cut for threads. It depends only on the shape, and so do the sums.
func gramSegments(rows, dim int) int { return max(1, min(16, rows/8, rows*dim>>20)) }

// estimate is multiply in float32, for rows whose squares fit that.
func (g *gram) estimate(y, v []float64) {
	g.rough = true
	g.product(y, v)
}

// multiply sets y to XᵀX·v.
func (g *gram) multiply(y, v []float64) {
	g.rough = false
	g.product(y, v)
	copy(g.pooled, y)
}

func (g *gram) product(y, v []float64) {
	segments := gramSegments(len(g.rows), g.dim)
	if segments == 1 {
		g.segment(y, v, 0, len(g.rows))
		return
	}
	if threads := parallel.Threads(len(g.rows)*g.dim, gramCost); g.threaded && threads > 1 {
		shared := *g
		parallel.Do(threads, segments, func(lo, hi int) { shared.segments(v, lo, hi, segments) })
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

// segment is product for the kept rows lo to hi.
func (g *gram) segment(y, v []float64, lo, hi int) {
	clear(y)
	step := 4 + 1<<17/(g.dim+32)&^3
	if g.rough {
		g.roughSegment(y, v, g.rows[lo:hi], step)
		return
	}
	for ; lo < hi; lo += step {
		wavg.Gram(g.path, &loop.Gram{X: &g.x[0], Dim: g.dim, Rows: g.rows[lo:min(lo+step, hi)], V: &v[0], Y: &y[0], Along: &g.along[lo]})
	}
}

func (g *gram) roughSegment(y, v []float64, rows []int, step int) {
	const blockRows = 128 // that are added in float32
	stride := (g.dim + 15) &^ 15
	buffer := scratch.Float32.Get(2*stride + blockRows)
	args := loop.Gram{X: &g.x[0], Dim: g.dim, V: &v[0], Y: &y[0]}
	args.RoughV, args.RoughY, args.RoughAlong = &buffer.Values[0], &buffer.Values[stride], &buffer.Values[2*stride]
	for block := range slices.Chunk(rows, blockRows) {
		wavg.StartRoughGram(g.path, &args)
		for args.Rows = range slices.Chunk(block, step) {
			wavg.RoughGram(g.path, &args)
		}
		wavg.EndRoughGram(g.path, &args)
	}
	scratch.Float32.Put(buffer)
}

// mix is lanczos.Mix in SIMD.
func (g *gram) mix(a float64, y []float64, b float64, x, z []float64) (dot float64) {
	for i := 0; i < len(y); i += elementwiseBlock {
		args := loop.Mix{Y: &y[i], X: &x[i], Z: &z[i], N: min(elementwiseBlock, len(y)-i), A: a, B: b}
		wavg.Mix(g.path, &args)
		dot += args.Dot
	}
	return dot
}
