package minerror

import (
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const gramCost parallel.Cost = 70

// mostChannels is the widest row that one call of a loop takes whole.
const mostChannels = 1 << 14

// gram is the matrix XᵀX, where the rows of X are the kept positions of one item. It is never formed, only multiplied by.
type gram struct {
	path          isa.Path
	x             []float32
	dim           int
	rows          []int     // of x, that are kept
	along, pooled []float64 // X·v and XᵀX·v, from the last call of multiply
	partial       []float64 // room for each part's term of a product
	threaded      bool
	rough         bool // the product under way is in float32
}

// gramParts says into how many parts the rows are cut for threads. It depends only on the shape, and so do the sums.
func gramParts(rows, dim int) int { return max(1, min(16, rows/8, rows*dim>>20)) }

// estimate sets y to XᵀX·v in float32. The sum of the squares of X must fit that.
func (g *gram) estimate(y, v []float64) {
	g.rough = true
	g.product(y, v)
}

// multiply sets y to XᵀX·v.
func (g *gram) multiply(y, v []float64) {
	g.rough = false
	g.product(y, v)
	view.Copy(g.pooled, y)
}

func (g *gram) product(y, v []float64) {
	parts := gramParts(len(g.rows), g.dim)
	if parts == 1 {
		g.part(y, v, 0, len(g.rows))
		return
	}
	if threads := parallel.Threads(len(g.rows)*g.dim, gramCost); g.threaded && threads > 1 {
		shared := *g
		parallel.Do(threads, parts, func(lo, hi int) { shared.parts(v, lo, hi, parts) })
	} else {
		g.parts(v, 0, parts, parts)
	}
	view.Clear(y)
	for s := range parts {
		for c, x := range g.partial[s*g.dim:][:g.dim] {
			y[c] += x
		}
	}
}

func (g *gram) parts(v []float64, lo, hi, of int) {
	rows := len(g.rows)
	size := arith.DivideUp(rows, of) // which can leave the last part empty
	for s := lo; s < hi; s++ {
		g.part(g.partial[s*g.dim:][:g.dim], v, min(s*size, rows), min((s+1)*size, rows))
	}
}

// part sets y to the term of the product that the kept rows lo to hi make.
func (g *gram) part(y, v []float64, lo, hi int) {
	view.Clear(y)
	if g.rough {
		g.roughPart(y, v, g.rows[lo:hi])
		return
	}
	args := loop.Gram{Stride: g.dim}
	for step := g.rowsInCall(); lo < hi; lo += step {
		args.Rows, args.Along = g.rows[lo:min(lo+step, hi)], &g.along[lo]
		for call := range g.calls() {
			channel := g.piece(&args, call)
			args.X, args.V, args.Y = &g.x[channel], &v[channel], &y[channel]
			wavg.On(g.path).Gram(&args)
		}
	}
}

func (g *gram) roughPart(y, v []float64, rows []int) {
	const blockRows = 128 // that are added in float32
	stride := arith.RoundUp(g.dim, 16)
	buffer := scratch.Float32.Get(2*stride + blockRows)
	roughV, roughY := buffer.Values, buffer.Values[stride:]
	for channel := 0; channel < g.dim; channel += mostChannels {
		wavg.On(g.path).NarrowFloats(&loop.TwoWidths{Wide: &v[channel], Narrow: &roughV[channel], N: min(mostChannels, g.dim-channel)})
	}
	args := loop.Gram{Stride: g.dim, RoughAlong: &buffer.Values[2*stride]}
	for block := range slices.Chunk(rows, blockRows) {
		view.Clear(roughY[:g.dim])
		for args.Rows = range slices.Chunk(block, g.rowsInCall()) {
			for call := range g.calls() {
				channel := g.piece(&args, call)
				args.X, args.RoughV, args.RoughY = &g.x[channel], &roughV[channel], &roughY[channel]
				wavg.On(g.path).RoughGram(&args)
			}
		}
		update.Carry(g.path, y[:g.dim], roughY)
	}
	scratch.Float32.Put(buffer)
}

// rowsInCall is how many rows one call of a loop takes: a multiple of the four that share their loads.
func (g *gram) rowsInCall() int { return 4 + 1<<17/(g.dim+32)&^3 }

// calls is how many times a loop is called on the same rows.
// Rows that are too wide for one go through twice in pieces: for their dot products, and then for their sum.
func (g *gram) calls() int {
	if g.dim <= mostChannels {
		return 1
	}
	return 2 * arith.DivideUp(g.dim, mostChannels)
}

// piece sets args for one of the calls, and returns its first channel.
func (g *gram) piece(args *loop.Gram, call int) (channel int) {
	if pieces := g.calls() / 2; pieces > 0 {
		channel, args.SkipDots, args.SkipSum = call%pieces*mostChannels, call >= pieces, call < pieces
	}
	args.Dim, args.Continued = min(mostChannels, g.dim-channel), channel > 0
	return channel
}

// mix is lanczos.Mix in SIMD.
func (g *gram) mix(a float64, y []float64, b float64, x, z []float64) (dot float64) {
	for i := 0; i < len(y); i += mostChannels {
		args := loop.Mix{Y: &y[i], X: &x[i], Z: &z[i], N: min(mostChannels, len(y)-i), A: a, B: b}
		wavg.On(g.path).Mix(&args)
		dot += args.Dot
	}
	return dot
}
