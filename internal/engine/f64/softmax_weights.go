package f64

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// Softmax sets dst, which has a number for each value and may be Data, and returns it.
func Softmax[F view.Float](path isa.Path, dst []F, b *view.Batch[F], temperature float64) []F {
	if len(dst) == 0 {
		return dst
	}
	if threads := parallel.Threads(len(dst), 2*exponentialCost); threads > 1 {
		b := *b
		share(threads, &b, func(task parallel.Task) { SoftmaxTask(path, dst, &b, temperature, task) })
	} else {
		SoftmaxTask(path, dst, b, temperature, parallel.All(b))
	}
	b.ClearGaps(dst, b.Dim)
	return dst
}

// SoftmaxTask is Softmax for the spans and the channels of one task. It leaves the rest of dst alone.
func SoftmaxTask[F view.Float](path isa.Path, dst []F, b *view.Batch[F], temperature float64, task parallel.Task) {
	t := borrowTile(path, b, &Formula[F]{Temperature: temperature}, task)
	for t.next() {
		t.findPeaks(&greatest)
		t.fold(&softSums, unweighted)
		for o, total := range t.partial[loop.Total][:t.outputs()] {
			t.given.Scale[o] = 1 / total
		}
		if task.Threads > 1 {
			parallel.Do(task.Threads, t.blocks(), func(lo, hi int) {
				r := borrowReader[F]()
				t.writeSoftmax(r, dst, lo, hi)
				r.release()
			})
		} else {
			t.writeSoftmax(&t.reader, dst, 0, t.blocks())
		}
		for i, run := range t.runs {
			start, end := b.Span(t.item + i)
			t.clearRows(dst, start, run.Lo)
			t.clearRows(dst, run.Hi, end)
		}
	}
	t.release()
}

// writeSoftmax writes the weights of blocks lo to hi: straight to their places if it can, and otherwise by way of the reader's room.
func (t *tile[F]) writeSoftmax(r *reader[F], dst []F, lo, hi int) {
	for index := lo; index < hi && t.lo < t.hi; index++ {
		r.load(t, index, true)
		r.weigh(t, unweighted)
		kept, holes := r.source.Kept()
		wide, isWide := any(t.placeOf(dst, r.lo)).([]float64)
		if isWide && !holes {
			r.args.Out = loop.Rows64{At: &wide[0], Stride: t.batch.Dim}
			wavg.On(t.path).SoftWeights64(r.ofValues())
			continue
		}
		r.args.Out = r.roomFor(t.width)
		wavg.On(t.path).SoftWeights64(r.ofValues())
		weights := r.made
		for _, run := range t.runs {
			for from, end := r.positionsOf(run); from < end; {
				to, next := end, end
				if holes {
					to = kept.NextHole(from, end)
					next = kept.NextKept(to, end)
				}
				n := (to - from) * t.width
				narrowRows(t.placeOf(dst, from), t.batch.Dim, weights[:n], t.width)
				t.clearRows(dst, to, next)
				from, weights = next, weights[n:]
			}
		}
	}
}

// placeOf is dst from the tile's first channel of a position on.
func (t *tile[F]) placeOf(dst []F, position int) []F { return dst[position*t.batch.Dim+t.channel:] }

// clearRows zeroes the tile's channels of positions lo to hi.
func (t *tile[F]) clearRows(dst []F, lo, hi int) {
	if lo < hi && t.batch.Dim == t.width {
		view.Clear(t.placeOf(dst, lo)[:(hi-lo)*t.width])
		return
	}
	for position := lo; position < hi; position++ {
		clear(t.placeOf(dst, position)[:t.width])
	}
}
