package generic

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/view"
)

// A series kernel writes the outputs of an item's kept steps. Each masked step then repeats the output before it.

// eachKeptSeries asks formula for the outputs y of the kept steps of each channel of each item. y never overlaps the series.
func eachKeptSeries[F Float](dst []F, b *Batch[F], weights []F, formula func(y []F, s moving.Series[F])) {
	if len(dst) == 0 {
		return
	}
	it := b.items()
	defer it.close()
	direct := it.dim == 1 && !check.Same(dst, it.x)
	for it.next() {
		out, w := it.span(dst, it.dim), it.kept(weights)
		switch {
		case it.n == 0:
		case direct && it.places == nil:
			formula(out[it.first:][:it.n], moving.Series[F]{X: it.channel(0), Weights: w})
		default:
			for first := 0; first < it.dim; first += gatherWidth {
				width := min(gatherWidth, it.dim-first)
				y := sized[F](&it.room, forResults, width*it.n)
				for c := range width {
					formula(y[c*it.n:][:it.n], moving.Series[F]{X: it.channel(first + c), Weights: w})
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
		for c := range width {
			out, y := out[c:], y[c*it.n+lo:][:len(rows)]
			for k, row := range rows {
				out[row] = y[k]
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
	for i := (step + 1) * dim; i < end*dim; i++ {
		out[i] = out[i-dim]
	}
}
