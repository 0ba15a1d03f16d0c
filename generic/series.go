package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/view"
)

// A series kernel writes the outputs of an item's kept steps. Each masked step then repeats the output before it.

// eachKeptSeries asks formula for the outputs y of the kept steps of each channel of each item. y never overlaps the series.
// The room is the formula's own.
func eachKeptSeries[F Float](dst []F, b *Batch[F], weights []F, formula func(r room, y []F, s moving.Series[F])) {
	if len(dst) == 0 {
		return
	}
	it := b.items()
	defer it.close()
	var own room
	own.borrow() // so that its copies share the memory
	defer own.close()
	direct := it.dim == 1 && !check.Same(dst, it.x)
	for it.next() {
		out, w := it.span(dst, it.dim), it.kept(weights)
		switch {
		case it.n == 0:
		case direct && it.places == nil:
			formula(own, out[it.first:][:it.n], moving.Series[F]{X: it.channel(0), Weights: w})
		default:
			for first := 0; first < it.dim; first += gatherWidth {
				width := min(gatherWidth, it.dim-first)
				y := sized[F](&it.room, forResults, width*it.n)
				for c := range width {
					formula(own, y[c*it.n:][:it.n], moving.Series[F]{X: it.channel(first + c), Weights: w})
				}
				it.scatter(out[first:], y, width)
			}
		}
		it.repeatOutputs(out, nil)
	}
	b.checked().ClearGaps(dst, b.Dim)
}

// outputs is block for the item's span of an output, of all channels.
func (it *item[F]) outputs(out []F, lo int) (y []F, rows []int) {
	at, rows := it.locate(&it.borrow().outputs, lo, min(blockLen, it.n-lo), it.dim)
	return out[at:], rows
}

// scatter writes width channels, which y holds one after another, to the kept positions of the item's span of an output.
func (it *item[F]) scatter(out, y []F, width int) {
	for lo := 0; lo < it.n; lo += blockLen {
		out, rows := it.outputs(out, lo)
		for k, row := range rows {
			out, y, n := out[row:][:width], y[lo+k:], it.n
			for c := range out {
				out[c] = y[c*n]
			}
		}
	}
}

// repeatOutputs fills in the masked steps of the item's span of an output. Those before the first kept one get before, or zeros if that is nil.
func (it *item[F]) repeatOutputs(out []F, before []float64) {
	if it.n == it.length {
		return
	}
	first, last := it.length, it.length
	if it.n > 0 {
		first, last = it.first, it.place(it.n-1)
	}
	if before == nil {
		view.Clear(out[:first*it.dim])
	} else if first > 0 {
		scaled(out, before, 1)
		repeatStep(out, 0, first, it.dim)
	}
	previous := first
	for _, place := range it.places {
		if place > previous+1 {
			repeatStep(out, previous, place, it.dim)
		}
		previous = place
	}
	repeatStep(out, last, it.length, it.dim)
}

// repeatStep copies a step over those after it, up to end.
func repeatStep[F Float](out []F, step, end, dim int) {
	if dim >= 8 {
		for next := step + 1; next < end; next++ {
			view.Copy(out[next*dim:][:dim], out[step*dim:][:dim])
		}
		return
	}
	for i := (step + 1) * dim; i < end*dim; i++ {
		out[i] = out[i-dim]
	}
}
