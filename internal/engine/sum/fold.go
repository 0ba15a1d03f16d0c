package sum

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// fold adds up the strip of each run of a group and divides it, into results that lie stride apart from the start of dst.
// It adds those to partial too, unless that is nil. It reports whether any is not finite.
func (w *worker) fold(dst []float32, stride int, partial []float64, g group) (rare bool) {
	var args loop.WeightedSum
	args.Runs, args.Repeats, args.Channels = w.runs[:g.runs], g.repeats, w.channels
	args.Dst, args.DstStride, args.Partial = &dst[0], stride, unsafe.SliceData(partial)
	if w.Weighting != Uniform || w.scaled {
		args.Weights = &w.weights[0]
	}
	if w.widens {
		return w.foldWidened(args, g)
	}
	if g.slots > 0 { // or there may be no data to point into
		args.Data, args.Stride = origin(w.b, w.channel)
	}
	if !g.listed && !w.indirect {
		if w.scaled {
			w.locate(g)
		}
		if w.distant && args.Stride <= pageBytes && w.channels == w.b.Dim {
			args.Ahead = max(loop.SumBlock*args.Stride, pageBytes)
		}
		sumStrided(w.path, w.stored, &args)
		return args.Rare
	}
	if args.Rows, args.RowStep = w.locate(g); w.distant {
		args.Ahead = 1
	}
	if !w.mayBeBags(g) || !w.foldAsBags(&args) {
		sumListed(w.path, w.stored, &args)
	}
	return args.Rare
}

// foldWidened copies the rows of a group out as float32, each to its slot of a block, and folds those.
func (w *worker) foldWidened(args loop.WeightedSum, g group) (rare bool) {
	block := scratch.Float32.Get(blockValues)
	if g.adjacent {
		first := w.runs[0].First
		read.Positions(w.path, block.Values, w.b, first, first+g.slots, w.channel, w.channels)
	}
	for i := range args.Runs {
		r := &args.Runs[i]
		if !g.adjacent {
			w.widen(block.Values[int(r.Slot)*w.channels:], r, g.listed, 0, int(r.Len))
		}
		r.First = int(r.Slot)
	}
	args.Data, args.Stride = unsafe.Pointer(&block.Values[0]), 4*w.channels
	wavg.On(w.path).SumFloat32(&args)
	scratch.Float32.Put(block)
	return args.Rare
}

// widen copies out the strip of the kept positions lo to hi of a run.
func (w *worker) widen(dst []float32, r *run, listed bool, lo, hi int) {
	if !listed {
		read.Positions(w.path, dst, w.b, r.First+lo, r.First+hi, w.channel, w.channels)
		return
	}
	for positions := w.rows[r.Slot:][lo:hi]; len(positions) > 0; {
		first, n := read.Adjacent(positions)
		read.Positions(w.path, dst, w.b, first, first+n, w.channel, w.channels)
		dst, positions = dst[n*w.channels:], positions[n:]
	}
}
