package sum

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// fold adds up the window of each run of a group and divides it, into results that lie stride apart from the start of dst.
// It adds those to partial too, unless that is nil. It reports whether any is not finite.
func (w *worker) fold(dst []float32, stride int, partial []float64, g group) (rare bool) {
	var args loop.WeightedSum
	args.Runs, args.Channels = w.runs[:g.runs], w.channels
	args.Dst, args.DstStride, args.Partial = &dst[0], stride, unsafe.SliceData(partial)
	if w.weighting != Uniform || w.scaled {
		args.Weights = &w.weights[0]
	}
	if w.widens {
		return w.foldWidened(args, g)
	}
	switch b := w.b; {
	case g.slots == 0: // there may be no data to point into
	case b.Source() == view.InData:
		args.Data, args.Stride = unsafe.Pointer(&b.Data[w.channel]), 4*b.Dim
	case b.Source() == view.InValues || b.Source() == view.InTable:
		data, _, _ := b.Memory()
		args.Data, args.Stride = unsafe.Add(data, w.channel*w.stored.Size()), b.Dim*w.stored.Size()
	default:
		args.Stride = 1 // the rows are listed by their addresses
	}
	if w.indirect || w.scaled {
		w.locate(g)
	}
	form := strided
	if g.listed || w.indirect {
		if form, args.Rows = listed, &w.rows[0]; w.distant {
			args.Ahead = 1
		}
		if g.runs > 1 && w.channels <= bagChannels && partial == nil && fitBlocks(args.Runs) {
			form = bags
		}
	} else if w.distant && args.Stride <= pageBytes && w.channels == w.b.Dim {
		args.Ahead = max(loop.SumBlock*args.Stride, pageBytes)
	}
	form.sum(w.path, w.stored, &args)
	return args.Rare
}

func fitBlocks(runs []run) bool {
	var lengths int32
	for i := range runs {
		lengths |= loop.SumBlock - runs[i].Len
	}
	return lengths >= 0
}

// locate lists the row in each slot of a group, and folds its scale into its weight.
//
// The rows of a stack are listed by their addresses. These hold, because memory that other goroutines may be given is not on
// a goroutine's stack, where it could move.
func (w *worker) locate(g group) {
	b, rows := w.b, w.rows[:g.slots]
	switch {
	case b.Source() == view.InSlices && g.adjacent:
		for i, x := range b.Slices()[w.runs[0].First:][:len(rows)] {
			rows[i] = int(uintptr(unsafe.Pointer(unsafe.SliceData(x)))) + 4*w.channel
		}
		return
	case g.adjacent:
		read.RowNumbers(rows, b, w.runs[0].First)
	default:
		if !g.listed {
			w.listPositions(w.runs[:g.runs])
		}
		read.RowsAt(rows, b)
	}
	if b.Source() >= view.InStack {
		offset := w.channel * w.stored.Size()
		for i, position := range rows {
			rows[i] = int(uintptr(unsafe.Pointer(&b.Vector(position).Bytes()[offset])))
		}
	} else if w.scaled {
		w.foldScales(rows)
	}
}

func (w *worker) foldScales(rows []int) {
	scales, group := w.b.Values().Scales()
	if scales == nil {
		scales = []float32{1}
	}
	sharing, weights := group/w.b.Dim, w.weights[:len(rows)]
	if w.weighting == Uniform {
		read.RowScales(weights, rows, scales, sharing)
		return
	}
	var room [64]float32
	for len(rows) > 0 {
		own := room[:min(len(room), len(rows))]
		read.RowScales(own, rows[:len(own)], scales, sharing)
		for i, scale := range own {
			if math.Float32bits(weights[i]) != 0 { // +0 skips even a NaN scale, and −0 is a weight that underflows
				weights[i] *= scale
			}
		}
		rows, weights = rows[len(own):], weights[len(own):]
	}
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
	wavg.SumFloat32(w.path, &args)
	scratch.Float32.Put(block)
	return args.Rare
}

// widen copies out the window of the kept positions lo to hi of a run.
func (w *worker) widen(dst []float32, r *run, listed bool, lo, hi int) {
	if !listed {
		read.Positions(w.path, dst, w.b, r.First+lo, r.First+hi, w.channel, w.channels)
		return
	}
	for positions := w.rows[r.Slot:][lo:hi]; len(positions) > 0; {
		n := 1
		for n < len(positions) && positions[n] == positions[0]+n {
			n++
		}
		read.Positions(w.path, dst, w.b, positions[0], positions[0]+n, w.channel, w.channels)
		dst, positions = dst[n*w.channels:], positions[n:]
	}
}
