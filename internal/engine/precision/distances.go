package precision

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// distances holds, for each position of a batch, the sums of its values' distances from some origin and of their squares.
type distances struct {
	path          isa.Path
	b             *view.Batch[float32]
	sums, squares []float64
}

// share measures positions lo to hi, on so many goroutines.
func (d distances) share(lo, hi, threads int) {
	if threads > 1 {
		parallel.Do(threads, hi-lo, func(from, to int) { d.measure(lo+from, lo+to) })
	} else {
		d.measure(lo, hi)
	}
}

// piece is the most channels that are measured from one origin, their first value.
// If that is an outlier, the error of their spread grows with their number, which float64 can afford up to here.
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
	if _, contiguous := d.b.Floats(); !contiguous {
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
	x, contiguous := d.b.Floats()
	if contiguous {
		x = x[lo*d.b.Dim+channel:]
	} else {
		buffer := scratch.Float32.Get((hi - lo) * channels)
		defer scratch.Float32.Put(buffer)
		x = buffer.Values
		read.Positions(d.path, x, d.b, lo, hi, channel, channels)
	}
	if channels < fewChannels {
		d.measureFew(lo, hi, x, channels)
	} else {
		wavg.On(d.path).RowDistances(&loop.RowDistances{X: &x[0], Rows: hi - lo, Dim: channels, Sums: &d.sums[lo], Squares: &d.squares[lo]})
	}
	return x[0]
}

// With fewer channels than these, adding the lanes of a row together takes longer than laying rows side by side.
const fewChannels = loop.TransposeBlock

// measureFew measures positions lo to hi, whose few channels are the rows of x.
func (d distances) measureFew(lo, hi int, x []float32, channels int) {
	const step = loop.ColumnLen
	columns := scratch.Float32.Get(fewChannels * step)
	for at := lo; at < hi; at += step {
		n := min(step, hi-at)
		wavg.On(d.path).RowsToColumns(&loop.Transposition{
			Rows: &x[(at-lo)*channels], Columns: &columns.Values[0], Count: n, Len: channels, RowStride: channels, Stride: step,
		})
		rows := loop.RowDistances{X: &columns.Values[0], Rows: n, Dim: channels, Sums: &d.sums[at], Squares: &d.squares[at]}
		wavg.On(d.path).ColumnDistances(&loop.ColumnDistances{RowDistances: rows, Stride: step})
	}
	scratch.Float32.Put(columns)
}
