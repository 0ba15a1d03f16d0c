package sum

import (
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// Go clears an array where it is declared, so a run no longer than this gets a shorter one for its weights.
const shortRun = 32

// single does a call that is one run, with the loop's arguments on the stack: one item without holes,
// or a few items that repeat the first. It reports whether it has finished the call.
func (f *Formula) single(path isa.Path, dst []float32, b *batch) bool {
	if b.IsSplit() || b.Dim > widestStrip || uint(b.Len-1) >= uint(segmentLen(b.Dim)) {
		return false
	}
	if b.Count > 1 && (b.Count > mostRepeats(b.Len, b.Dim) || !f.repeats(b)) {
		return false
	}
	var args loop.WeightedSum
	form := ofFloat32
	if b.Source() == view.InData { // as formOf, aim and writesOver would find, but their calls are a tenth of a small job
		args.Data, args.Stride = unsafe.Pointer(&b.Data[0]), 4*b.Dim
		if &b.Data[0] == &dst[0] {
			return false
		}
	} else {
		form = formOf(b).forStrip(b.Dim)
		if form == widened || f.writesOver(b, dst) {
			return false
		}
		form.aim(&args.SumRows, b, 0)
	}
	var runs [1]loop.SumRun
	r := &runs[0]
	r.Len = int32(b.Len)
	if read.IsMasked(b) {
		kept := read.RunOf(path, b, 0)
		r.First, r.Len = kept.Lo, int32(kept.Kept)
		if kept.HasHoles() {
			return false
		}
	}

	args.Runs, args.Repeats, args.Dst, args.DstStride, args.Channels = runs[:], b.Count-1, &dst[0], b.Dim, b.Dim
	if isListed(b) {
		args.List, args.ListStep = ownList(b, r.First)
		if args.ListStep == 0 {
			return false
		}
	}
	if f.Weights.Kind == weights.Uniform {
		r.SumDivisor = f.countDivisors()[r.Len]
	} else {
		var room []float32
		if r.Len <= shortRun {
			room = new([shortRun]float32)[:]
		} else {
			room = new([loop.SumSegment]float32)[:]
		}
		f.weigh(path, room, runs[:], nil)
		args.Weights = &room[0]
	}
	args.PiecesFrom = form.piecesFrom(b.Dim)
	if int(r.Len) < args.PiecesFrom {
		form.sum(path, &args, b)
	} else {
		w := workers.Get().(*worker)
		args.Totals = &w.totals
		form.sum(path, &args, b)
		workers.Put(w)
	}
	return !args.Rare
}
