package gradient

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// mostInBand is the longest item of one channel that shares a band with others. Alone it would mostly wait for its sums.
const mostInBand = 128

// A weightedBand is room for a band of items: as rows of one length, and then transposed, with a lane for each.
type weightedBand struct {
	xRows, weightRows [band * mostInBand]float32
	x, weights        [band * (mostInBand + band)]float32
	shares            [band * (mostInBand + 2)]float64
	totals, gross     [band]float64
	dy                [band]float32
}

var weightedBands scratch.Pool[weightedBand]

// bands takes items first to end, which have one channel.
func (w *weighted) bands(b *view.Batch[float32], first, end int, threaded bool) {
	room := weightedBands.Get(1)
	defer weightedBands.Put(room)
	for first < end {
		count, rows, even := 0, 0, true
		for ; count < min(band, end-first); count++ {
			lo, hi := b.Span(first + count)
			if hi-lo > mostInBand {
				break
			}
			rows, even = max(rows, hi-lo), even && (count == 0 || hi-lo == rows)
		}
		if count == 0 {
			w.items(b, first, first+1, threaded)
		} else if rows > 0 {
			w.band(&room.Values[0], b, first, count, rows, even && !b.Spans().IsRanges() && mask.KeepsAll(b.Mask))
		}
		first += max(count, 1)
	}
}

// band takes count items of at most so many rows. If they are plain, they follow each other and keep that many.
func (w *weighted) band(k *weightedBand, b *view.Batch[float32], first, count, rows int, plain bool) {
	start, _ := b.Span(first)
	x, weights := k.xRows[:], k.weightRows[:]
	if data, inPlace := b.Floats(); plain && inPlace && w.weights != nil {
		x, weights = data[start:], w.weights[start:]
	} else {
		for i := range count {
			lo, hi := b.Span(first + i)
			read.Positions(w.path, x[i*rows:][:hi-lo], b, lo, hi, 0, 1)
			w.masked(weights[i*rows:][:hi-lo], b.Keeps(first+i), lo)
			fill(weights[i*rows:][hi-lo:rows], w.skipped())
		}
	}
	shape := loop.Transposition{Count: count, Len: rows, RowStride: rows, Stride: band}
	between := func(rows, columns []float32) *loop.Transposition {
		shape.Rows, shape.Columns = &rows[0], &columns[0]
		return &shape
	}
	wavg.RowsToColumns(w.path, between(x, k.x[:]))
	wavg.RowsToColumns(w.path, between(weights, k.weights[:]))
	copy(k.dy[:count], w.dy[first:])
	args := loop.BandBackward{
		X: &k.x[0], Weights: &k.weights[0], Dy: &k.dy[0], Rows: rows, Lanes: band,
		Shares: &k.shares[0], Totals: &k.totals[0], Gross: &k.gross[0], Coldness: 1,
	}
	if w.temperature > 0 {
		args.OfScores, args.Coldness = true, coldness(w.temperature)
	}
	wavg.BandBackward(w.path, &args)

	// An item whose weights are special or cancel, or whose scores have both NaN and +Inf, is taken again alone,
	// before dx can overwrite its values.
	var again [band]bool
	for i := range count {
		if args.OfScores {
			again[i] = math.IsNaN(k.totals[i]) && slices.Contains(weights[i*rows:][:rows], float32(math.Inf(1)))
		} else {
			again[i] = !(math.Abs(k.totals[i]) > k.gross[i]*mostCancelled)
		}
		if again[i] {
			plain = false
			w.items(b, first+i, first+i+1, false)
		}
	}
	for _, out := range [...]struct{ gradient, columns []float32 }{{w.dx, k.x[:]}, {w.dweights, k.weights[:]}} {
		if out.gradient == nil {
			continue
		}
		if plain {
			wavg.ColumnsToRows(w.path, between(out.gradient[start:], out.columns))
			continue
		}
		wavg.ColumnsToRows(w.path, between(k.xRows[:], out.columns))
		for i := range count {
			if lo, hi := b.Span(first + i); !again[i] {
				copy(out.gradient[lo:hi], k.xRows[i*rows:])
			}
		}
	}
	for i := 0; i < count && !args.OfScores && !plain && w.dweights != nil; i++ { // a weight of 0 has a gradient, and a masked one has none
		lo, hi := b.Span(first + i)
		keeps := b.Keeps(first + i)
		mask.Fill(&keeps, w.dweights[lo:hi], 0)
	}
}
