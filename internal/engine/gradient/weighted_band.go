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
	// These come first, and so start at cache lines.
	xRows, weightRows [band * mostInBand]float32
	x, weights        [band * (mostInBand + band)]float32
	shares            [band * (mostInBand + 2)]float64
	totals, gross     [band]float64
	dy                [band]float32
	kept              [band*mostInBand/64 + 2]uint64 // if the band is even

	first, count int        // the items
	rows         int        // the length of the longest
	even         bool       // they follow each other, and all have that length
	alone        [band]bool // which of them the band's loop could not take
}

var weightedBands scratch.Pool[weightedBand]

// bands takes items first to end, which have one channel.
func (w *weighted) bands(b *view.Batch[float32], first, end int, threaded bool) {
	room := weightedBands.Get(1)
	defer weightedBands.Put(room)
	for k := &room.Values[0]; first < end; first += max(k.count, 1) {
		if k.choose(b, first, end); k.count == 0 {
			w.items(b, first, first+1, threaded)
		} else if k.rows > 0 {
			w.band(k, b)
		}
	}
}

// choose takes as many short items from first on as fit.
func (k *weightedBand) choose(b *view.Batch[float32], first, end int) {
	if !b.IsSplit() && b.Len <= mostInBand {
		k.first, k.count, k.rows, k.even = first, min(band, end-first), b.Len, true
		return
	}
	k.first, k.count, k.rows, k.even = first, 0, 0, !b.Spans().IsRanges()
	for ; k.count < min(band, end-first); k.count++ {
		lo, hi := b.Span(first + k.count)
		if hi-lo > mostInBand {
			return
		}
		k.rows, k.even = max(k.rows, hi-lo), k.even && (k.count == 0 || hi-lo == k.rows)
	}
}

// band takes the items that k has chosen.
func (w *weighted) band(k *weightedBand, b *view.Batch[float32]) {
	if k.even && !mask.KeepsAll(b.Mask) {
		var lengths [band]int
		read.ItemBits(w.path, k.kept[:], b, k.first, lengths[:k.count])
	}
	x, weights := w.rowsOf(k, b)
	wavg.On(w.path).RowsToColumns(k.between(x, k.x[:]))
	wavg.On(w.path).RowsToColumns(k.between(weights, k.weights[:]))
	copy(k.dy[:k.count], w.dy[k.first:])
	args := loop.BandBackward{
		X: &k.x[0], Weights: &k.weights[0], Dy: &k.dy[0], Rows: k.rows, Lanes: band,
		Shares: &k.shares[0], Totals: &k.totals[0], Gross: &k.gross[0], Coldness: 1,
	}
	if w.temperature > 0 {
		args.OfScores, args.Coldness = true, coldness(w.temperature)
	}
	wavg.On(w.path).BandBackward(&args)

	// An item whose weights are special or cancel, or whose scores have both NaN and +Inf, is taken again alone,
	// before dx can overwrite its values.
	for i := range k.count {
		if args.OfScores {
			k.alone[i] = math.IsNaN(k.totals[i]) && slices.Contains(weights[i*k.rows:][:k.rows], float32(math.Inf(1)))
		} else {
			k.alone[i] = k.gross[i] != 0 && !(math.Abs(k.totals[i]) > k.gross[i]*mostCancelled)
		}
		if k.alone[i] {
			w.items(b, k.first+i, k.first+i+1, false)
		}
	}
	w.write(k, b, w.dx, k.x[:], false)
	w.write(k, b, w.dweights, k.weights[:], !args.OfScores && !mask.KeepsAll(b.Mask)) // a weight of 0 has a gradient, and a masked one has none
	for i := 0; i < k.count && !args.OfScores && w.dweights != nil; i++ {
		if k.gross[i] == 0 {
			lo, hi := b.Span(k.first + i)
			clear(w.dweights[lo:hi])
		}
	}
}

// rowsOf gives the band's values and weights as rows of one length. Masked and missing positions have the weight that skips them.
func (w *weighted) rowsOf(k *weightedBand, b *view.Batch[float32]) (x, weights []float32) {
	x, weights = k.xRows[:], k.weightRows[:]
	data, contiguous := b.Floats()
	pieces, size := k.count, k.rows
	if k.even {
		pieces, size = 1, k.count*k.rows
	}
	for i := range pieces {
		lo, hi := b.Span(k.first + i)
		if k.even {
			hi = lo + size
		}
		if k.even && contiguous {
			x = data[lo:hi]
		} else {
			read.Positions(w.path, x[i*size:][:hi-lo], b, lo, hi, 0, 1)
		}
		switch row := weights[i*size:][:size]; {
		case w.weights == nil:
			fill(row[:hi-lo], 1)
		case k.even && mask.KeepsAll(b.Mask):
			return x, w.weights[lo:hi]
		case k.even:
			w.gate(k, weights, w.weights[lo:], w.skipped())
			return x, weights
		default:
			copy(row, w.weights[lo:hi])
		}
		fill(weights[i*size:][hi-lo:size], w.skipped())
	}
	w.fillMasked(k, b, weights, w.skipped())
	return x, weights
}

// gate copies the rows of an even band to one of its own arrays, with a value in the masked positions.
func (w *weighted) gate(k *weightedBand, dst, rows []float32, value float32) {
	read.Fill(w.path, dst[:k.count*k.rows], rows[:k.count*k.rows], mask.Bitmap{Words: k.kept[:]}, 0, value)
}

// fillMasked gives a value to the masked positions in one of the band's own arrays of rows.
func (w *weighted) fillMasked(k *weightedBand, b *view.Batch[float32], rows []float32, value float32) {
	if k.even && !mask.KeepsAll(b.Mask) {
		w.gate(k, rows, rows, value)
		return
	}
	for i := 0; i < k.count && !mask.KeepsAll(b.Mask); i++ {
		lo, hi := b.Span(k.first + i)
		keeps := b.Keeps(k.first + i)
		mask.Fill(&keeps, rows[i*k.rows:][:hi-lo], value)
	}
}

// write transposes columns into a gradient, unless that is nil. It leaves out the items that were taken alone.
func (w *weighted) write(k *weightedBand, b *view.Batch[float32], gradient, columns []float32, zeroMasked bool) {
	if gradient == nil {
		return
	}
	start, _ := b.Span(k.first)
	whole := k.even && !slices.Contains(k.alone[:k.count], true)
	if whole && !zeroMasked {
		wavg.On(w.path).ColumnsToRows(k.between(gradient[start:], columns))
		return
	}
	wavg.On(w.path).ColumnsToRows(k.between(k.xRows[:], columns))
	if zeroMasked {
		w.fillMasked(k, b, k.xRows[:], 0)
	}
	if whole {
		copy(gradient[start:], k.xRows[:k.count*k.rows])
		return
	}
	for i, alone := range k.alone[:k.count] {
		if lo, hi := b.Span(k.first + i); !alone {
			copy(gradient[lo:hi], k.xRows[i*k.rows:])
		}
	}
}

func (k *weightedBand) between(rows, columns []float32) *loop.Transposition {
	return &loop.Transposition{Rows: &rows[0], Columns: &columns[0], Count: k.count, Len: k.rows, RowStride: k.rows, Stride: band}
}
