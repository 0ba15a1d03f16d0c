package variance

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/pool"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const distanceCost parallel.Cost = 70

// Pool is kernels.InverseVariancePool on a SIMD path.
func Pool(path isa.Path, dst, weights []float32, b *view.Batch[float32]) []float32 {
	if len(dst) == 0 {
		view.Clear(weights)
		return dst
	}
	b.ClearGaps(weights, 1)
	pool.EachGroup(b, (distanceCost+sumCost)*parallel.Cost(b.Dim), own{path, dst, weights})
	return dst
}

// own is a call in which each position has the variance of its own channels.
type own struct {
	path        isa.Path
	dst, shares []float32
}

func (c own) Pool(g *pool.Group) {
	n := len(g.Weights)
	buffer := scratch.Float64.Get(2 * (n + 16))
	d := distances{c.path, &g.Batch, buffer.Values[:n], buffer.Values[n+16:][:n]}
	var args loop.RowPrecisions
	args.Gated, args.InverseDim = g.Gate(c.path), 1/float64(g.Dim)
	if !args.Gated || g.Dim < 32 { // short rows cost less than finding the padding
		d.share(0, n, g.Serial)
	} else {
		for item := range g.Count {
			lo, _ := g.Span(item)
			keeps := g.Keeps(item)
			d.share(lo+max(keeps.First(), 0), lo+keeps.Last()+1, g.Serial)
		}
	}
	for done := 0; done < n; done += callPositions {
		args.Weights, args.Sums, args.Squares, args.N = &g.Weights[done], &d.sums[done], &d.squares[done], min(callPositions, n-done)
		wavg.RowPrecisions(c.path, &args)
	}
	if args.Rare || c.shares != nil {
		for item, quick := range g.Totals(c.path) {
			lo, hi := g.Span(item)
			total := float64(quick)
			if total != total {
				total, _ = settle(g.Weights[lo:hi], d.squares[lo:hi])
			}
			if c.shares != nil {
				shareOut(c.shares[g.First+lo:], g.Weights[lo:hi], total)
			}
		}
	}
	scratch.Float64.Put(buffer)
	weightedMean(c.path, c.dst, g)
}

// shareOut sets shares to the weights over their total.
func shareOut(shares, weights []float32, total float64) {
	shares, scale := shares[:len(weights)], 1/total
	for i, w := range weights {
		if w != 0 {
			w = float32(float64(w) * scale)
		}
		shares[i] = w
	}
}

// distances holds, for each position of a batch, the sums of its values' distances from some origin and of their squares.
type distances struct {
	path          isa.Path
	b             *view.Batch[float32]
	sums, squares []float64
}

// share measures positions lo to hi, on several goroutines if they deserve it.
func (d distances) share(lo, hi int, serial bool) {
	if threads := parallel.Threads(hi-lo, distanceCost*parallel.Cost(d.b.Dim)); threads > 1 && !serial {
		parallel.Do(threads, hi-lo, func(from, to int) { d.measure(lo+from, lo+to) })
	} else {
		d.measure(lo, hi)
	}
}

// piece is the most channels that are measured from one origin. If that is an outlier,
// the distances cancel by up to their number, which float64 can afford for so many.
const piece = 16 << 10

func (d distances) measure(lo, hi int) {
	dim := d.b.Dim
	if dim > piece {
		for position := lo; position < hi; position++ {
			d.measureInPieces(position)
		}
		return
	}
	step := 4 * piece / max(dim, 16)
	if _, inPlace := d.b.Floats(); !inPlace {
		step = max(1, step/16) // the widened rows stay in the first cache
	}
	for ; lo < hi; lo += step {
		d.block(lo, min(lo+step, hi), 0, dim)
	}
}

// measureInPieces merges the pieces of a long position, which gives the distances from its mean.
func (d distances) measureInPieces(position int) {
	var mean, spread float64
	for done := 0; done < d.b.Dim; done += piece {
		channels := min(piece, d.b.Dim-done)
		origin := d.block(position, position+1, done, channels)
		n, sum := float64(channels), d.sums[position]
		shift, share := float64(origin)+sum/n-mean, n/float64(done+channels)
		spread += d.squares[position] - sum*sum/n + float64(shift*shift*share*float64(done))
		mean += float64(shift * share)
	}
	d.sums[position], d.squares[position] = 0, spread
}

// block measures some channels of positions lo to hi: all of them, unless there is one position. It returns the first value.
func (d distances) block(lo, hi, channel, channels int) float32 {
	x, inPlace := d.b.Floats()
	if inPlace {
		x = x[lo*d.b.Dim+channel:]
	} else {
		buffer := scratch.Float32.Get((hi - lo) * channels)
		defer scratch.Float32.Put(buffer)
		x = buffer.Values
		read.Positions(d.path, x, d.b, lo, hi, channel, channels)
	}
	wavg.RowDistances(d.path, &loop.RowDistances{X: &x[0], Rows: hi - lo, Dim: channels, Sums: &d.sums[lo], Squares: &d.squares[lo]})
	return x[0]
}
