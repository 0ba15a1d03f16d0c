package f64

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
	"math"
)

var exponentials = fold{planes: []loop.Reduction64{loop.Total}, writes: toMapped, run: func(k *block) {
	wavg.On(k.path).SoftWeights64(k.ofValues())
	wavg.On(k.path).Totals64(k.ofWritten())
}}

// Softmax sets dst, which has a number for each value and may be Data, and returns it.
func Softmax[F view.Float](path isa.Path, dst []F, b *view.Batch[F], temperature float64) []F {
	if len(dst) == 0 {
		return dst
	}
	if threads := parallel.Threads(len(dst), exponentialCost); threads > 1 {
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
	t := borrowTile(path, b, &Formula[F]{Kind: SoftmaxMean, Temperature: temperature}, task)
	t.mapped = dst
	for t.next() {
		t.findPeaks(&greatest)
		scales := t.given.Scale[:t.outputs()]
		for o := range scales {
			if scales[o] = 1; math.IsNaN(t.given.Centre[o]) {
				scales[o] = math.NaN()
			}
		}
		t.fold(&exponentials, unweighted)
		for o := range scales {
			if scales[o] = 1; t.partial[loop.Total][o] > 0 { // otherwise the weights are zeros or NaNs already
				scales[o] /= t.partial[loop.Total][o]
			}
		}
		for i, run := range t.runs {
			if own := scales[i*t.width:][:t.width]; task.Threads > 1 {
				parallel.Do(task.Threads, run.Hi-run.Lo, func(lo, hi int) { t.scaleRows(run.Lo+lo, run.Lo+hi, own) })
			} else {
				t.scaleRows(run.Lo, run.Hi, own)
			}
			if start, end := b.Span(t.item + i); run.Hi-run.Lo < end-start {
				view.ClearStrip(t.mapped, t.batch.Dim, start, run.Lo, t.channel, t.width)
				view.ClearStrip(t.mapped, t.batch.Dim, run.Hi, end, t.channel, t.width)
			}
		}
	}
	t.release()
}

// writeMapped runs a fold on the block at hand. What that writes goes straight to its place if it can, and otherwise by way of the reader's room.
func (t *tile[F]) writeMapped(r *reader[F], f *fold) {
	kept, holes := r.source.Kept()
	if wide, isWide := any(t.mapped).([]float64); isWide && !holes && r.lo < r.hi {
		r.args.Out = loop.Rows64{At: &wide[r.lo*t.batch.Dim+t.channel], Stride: t.batch.Dim}
		f.run(&r.block)
		return
	}
	r.args.Out = r.roomFor(t.width)
	f.run(&r.block)
	written := r.made
	for _, run := range t.runs {
		for from, end := r.positionsOf(run); from < end; {
			to, next := end, end
			if holes {
				to = kept.NextHole(from, end)
				next = kept.NextKept(to, end)
			}
			n := (to - from) * t.width
			narrowRows(t.placeOf(from), t.batch.Dim, written[:n], t.width)
			view.ClearStrip(t.mapped, t.batch.Dim, to, next, t.channel, t.width)
			from, written = next, written[n:]
		}
	}
}

// placeOf is the output of Softmax, from the tile's first channel of a position on.
func (t *tile[F]) placeOf(position int) []F { return t.mapped[position*t.batch.Dim+t.channel:] }

// scaleRows multiplies each of the tile's channels of positions lo to hi by its scale.
func (t *tile[F]) scaleRows(lo, hi int, scales []float64) {
	if t.batch.Dim == 1 {
		weights, scale := t.mapped[lo:hi], scales[0]
		for i, w := range weights {
			weights[i] = F(float64(w) * scale)
		}
		return
	}
	for position := lo; position < hi; position++ {
		weights := t.placeOf(position)[:len(scales)]
		for c, w := range weights {
			weights[c] = F(float64(w) * scales[c])
		}
	}
}
