package sum

import (
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// Go clears an array where it is declared, so a run no longer than this gets a shorter one for its weights.
const shortRun = 32

// single does a call that is one run, with all that the loop needs on the stack: one item without holes,
// or a few items that repeat the first. It reports whether it has finished the call.
func (f *Formula) single(path isa.Path, dst []float32, b *batch) bool {
	if b.IsSplit() || uint(b.Len-1) >= uint(segmentLen(b.Dim)) ||
		b.Count > groupRuns || b.Count*callShare(b.Len, b.Dim) > callValues || b.Count > 1 && !f.repeats(b) {
		return false
	}
	var runs [1]run
	r := &runs[0]
	if r.Len = int32(b.Len); !mask.KeepsAll(b.Mask) && !trim(path, r, &b.Mask) {
		return false
	}

	var args loop.WeightedSum
	args.Runs, args.Repeats, args.Dst, args.DstStride, args.Channels = runs[:], b.Count-1, &dst[0], b.Dim, b.Dim
	stored, listed := b.Stored(), b.Source() > view.InValues
	if args.Data, args.Stride = origin(b, 0); args.Data == unsafe.Pointer(&dst[0]) || f.InPlace || !isLoaded(stored, b.Dim) {
		return false
	}
	if listed {
		if args.Rows, args.RowStep = ownList(b, r.First); args.RowStep == 0 {
			return false
		}
	}

	if f.Weighting == Uniform {
		r.SumDivisor = f.countDivisor(r.Len)
	} else {
		var weights []float32
		if r.Len <= shortRun {
			weights = new([shortRun]float32)[:]
		} else {
			weights = new([loop.SumSegment]float32)[:]
		}
		f.weigh(path, runs[:], weights, false)
		args.Weights = &weights[0]
	}
	if listed {
		sumListed(path, stored, &args)
	} else {
		sumStrided(path, stored, &args)
	}
	return !args.Rare
}

// trim cuts the run of a whole item down to the positions that its mask keeps, and reports whether they have no holes.
func trim(path isa.Path, r *run, m *mask.Mask) bool {
	if mask.IsLengths(*m) {
		r.Len = int32(mask.Length(*m, 0))
		return true
	}
	return keepOnly(r, read.ShortKept(path, m, 0, int(r.Len)))
}
