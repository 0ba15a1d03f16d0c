// Package minerror is MinErrorPool: Lanczos iteration on the products of an item with itself.
package minerror

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/engine/norms"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/lanczos"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const poolCost = 6 * gramCost

// leastToEstimate is the number of positions and of channels from which it pays to get near in float32, and only finish in float64.
const leastToEstimate = 24

// leastToVectorise is the number of channels from which mixing vectors in SIMD pays for its call.
const leastToVectorise = 16

// Pool is kernels.MinErrorPool on a SIMD path.
func Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) {
	if b.Positions() == 0 || len(dst)+len(weights) == 0 {
		view.Clear(dst)
		view.Clear(weights)
		return
	}
	view.Clear(weights)
	if threads := parallel.Threads(b.Positions()*b.Dim, poolCost); threads > 1 && b.Count > 1 {
		b := *b // only this copy escapes
		parallel.Items(threads, &b, parallel.Cut{}, func(task parallel.Task) { poolItems(path, dst, weights, &b, task.Item, task.End, false) })
		return
	}
	poolItems(path, dst, weights, b, 0, b.Count, true)
}

// poolItems is Pool of items first to end.
func poolItems(path isa.Path, dst, weights []float32, b *view.Batch[float32], first, end int, threaded bool) {
	longest := read.Longest(b, first, end)
	lists, vectors := scratch.Int.Get(2*longest), scratch.Float64.Get(longest+(2+gramParts(longest, b.Dim))*b.Dim)
	defer scratch.Int.Put(lists)
	defer scratch.Float64.Put(vectors)
	v, pooled, rest := vectors.Values[:b.Dim], vectors.Values[b.Dim:][:b.Dim], vectors.Values[2*b.Dim:]

	x, contiguous := b.Floats()
	widenedRows := lists.Values[longest:]
	if !contiguous {
		widened := scratch.Float32.Get(longest * b.Dim)
		defer scratch.Float32.Put(widened)
		x = widened.Values
		for i := range widenedRows {
			widenedRows[i] = i
		}
	}
	for item := first; item < end; item++ {
		lo, hi := b.Span(item)
		kept, out := read.AppendKept(path, lists.Values[:0], b, lo, hi), dst[item*b.Dim:][:b.Dim]
		if len(kept) == 0 {
			view.Clear(out)
			continue
		}
		g := gram{path: path, x: x, dim: b.Dim, rows: kept, along: rest[:len(kept)], pooled: pooled, partial: rest[longest:], threaded: threaded}
		if !contiguous {
			read.Listed(path, x, b, kept, 0, b.Dim)
			g.rows = widenedRows[:len(kept)]
		}
		factor := g.solve(v)
		for c, value := range pooled {
			out[c] = float32(value * factor)
		}
		if weights != nil {
			for i, position := range kept {
				weights[position] = float32(g.along[i] * factor)
			}
		}
	}
}

// solve leaves multiples of the weights in g.along and of the result in g.pooled, and returns the factor that scales both.
// v is room for the top singular vector over channels.
func (g *gram) solve(v []float64) (factor float64) {
	u := g.along
	switch {
	case g.dim == 0:
		view.Clear(u)
	case len(u) == 1: // it has all the weight
		u[0] = 1
		for c, x := range g.x[g.rows[0]*g.dim:][:g.dim] {
			if g.pooled[c] = float64(x); x-x != 0 {
				return math.NaN()
			}
		}
		return 1
	case g.dim == 1: // every v is an eigenvector
		v[0] = 1
		if g.multiply(g.pooled, v); !(g.pooled[0] <= math.MaxFloat64) {
			return math.NaN()
		}
	default:
		g.iterate(v)
	}
	if !slices.ContainsFunc(u, func(x float64) bool { return x != 0 }) {
		for i := range u {
			u[i] = 1
		}
	}
	return lanczos.Orient(u)
}

// iterate finds v, and leaves its products in g.along and g.pooled.
func (g *gram) iterate(v []float64) {
	matrix := lanczos.Matrix{Multiply: g.multiply, Estimate: g.estimate, Mix: g.mix, Trace: g.traceBound()}
	if g.dim < leastToVectorise {
		matrix.Mix = lanczos.Mix
	}
	if min(len(g.rows), g.dim) < leastToEstimate || !norms.Safe(matrix.Trace) {
		matrix.Estimate = nil
	}
	if !lanczos.Top(v, lanczos.Float32Tolerance, matrix) || !lanczos.Settled(g.along, g.pooled, v) {
		g.multiply(g.pooled, v)
	}
	if lanczos.SignInDoubt(g.along) {
		lanczos.Top(v, lanczos.Float64Tolerance, lanczos.Matrix{Multiply: g.multiply, Mix: matrix.Mix, Trace: math.Inf(1)})
		g.multiply(g.pooled, v)
	}
}

// traceBound is a little more than Σx² over the rows.
func (g *gram) traceBound() (trace float64) {
	for rows := g.rows; len(rows) > 0; {
		first, n := read.Adjacent(rows)
		trace, rows = trace+norms.Squares(g.path, g.x[first*g.dim:][:n*g.dim]), rows[n:]
	}
	return trace * 1.0001
}
