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
	softmax(path, matrix[F]{values: dst, stride: b.Dim}, b, temperature, task)
}

// SoftmaxStrip is Softmax for some channels of one item. The positions of its span lie stride apart in out.
func SoftmaxStrip[F view.Float](path isa.Path, out []F, stride int, b *view.Batch[F], temperature float64, item, first, width int) {
	start, _ := b.Span(item)
	softmax(path, matrix[F]{out, stride, start*stride + first}, b, temperature, strip(item, first, width))
}

// A matrix has the place of each value of a batch, or of a part of one.
type matrix[F view.Float] struct {
	values         []F
	stride, origin int
}

func (m matrix[F]) from(position, channel int) []F {
	return m.values[position*m.stride+channel-m.origin:]
}

func softmax[F view.Float](path isa.Path, out matrix[F], b *view.Batch[F], temperature float64, task parallel.Task) {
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
				t.writeSoftmax(r, out, lo, hi)
				r.release()
			})
		} else {
			t.writeSoftmax(&t.reader, out, 0, t.blocks())
		}
		for i, run := range t.runs {
			start, end := b.Span(t.item + i)
			t.clearRows(out, start, run.Lo)
			t.clearRows(out, run.Hi, end)
		}
	}
	t.release()
}

// writeSoftmax writes the weights of blocks lo to hi: straight to their places if it can, and otherwise by way of the reader's room.
func (t *tile[F]) writeSoftmax(r *reader[F], out matrix[F], lo, hi int) {
	for index := lo; index < hi && t.lo < t.hi; index++ {
		r.load(t, index, true)
		r.weigh(t, unweighted)
		kept, holes := r.source.Kept()
		wide, isWide := any(out.from(r.lo, t.channel)).([]float64)
		if isWide && !holes && (out.stride == 1 || !r.oneChannel) {
			r.args.Out = loop.Rows64{At: &wide[0], Stride: out.stride}
			wavg.On(t.path).SoftWeights64(r.ofValues())
			continue
		}
		r.args.Out = loop.Rows64{At: &r.made[0], Stride: t.width, Packed: true}
		wavg.On(t.path).SoftWeights64(r.ofValues())
		weights := r.made[:]
		for _, run := range t.runs {
			for from, end := r.positionsOf(run); from < end; {
				to, next := end, end
				if holes {
					to = kept.NextHole(from, end)
					next = kept.NextKept(to, end)
				}
				n := (to - from) * t.width
				narrowRows(out.from(from, t.channel), out.stride, weights[:n], t.width)
				t.clearRows(out, to, next)
				from, weights = next, weights[n:]
			}
		}
	}
}

// clearRows zeroes the tile's channels of positions lo to hi.
func (t *tile[F]) clearRows(out matrix[F], lo, hi int) {
	if lo < hi && out.stride == t.width {
		view.Clear(out.from(lo, t.channel)[:(hi-lo)*t.width])
		return
	}
	for position := lo; position < hi; position++ {
		clear(out.from(position, t.channel)[:t.width])
	}
}
