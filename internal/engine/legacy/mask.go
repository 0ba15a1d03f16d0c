package legacy

import (
	"slices"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// A sweep knows lengths and weights. A mask of flags becomes lengths if it only pads the ends of a tile's items,
// and otherwise weights. Both give the same bits.

// hasFlags reports whether a mask of flags has yet to be applied.
func (j *job) hasFlags() bool {
	return !mask.KeepsAll(j.b.Mask) && !mask.IsLengths(j.b.Mask) && !j.derived
}

// length is how many positions an item has before the padding that a mask of lengths gives it.
func (j *job) length(item int) int {
	if mask.IsLengths(j.b.Mask) {
		return int(mask.Length(j.b.Mask, item))
	}
	return j.b.Len
}

func (t *tile) hasWeights() bool { return t.weights != nil || t.hasFlags() && !t.measured }

func (t *tile) hasLengths() bool { return t.measured || mask.IsLengths(t.b.Mask) }

// ownLength is the length of the tile's i-th item.
func (t *tile) ownLength(i int) int {
	if t.measured {
		return int(t.lengths[i])
	}
	return t.length(t.item + i)
}

// measure fills in the lengths of a tile that is swept in one call, if its mask can be put so.
func (t *tile) measure() bool {
	b := &t.b
	if mask.KeepsAll(b.Mask) || !t.inOneSegment() {
		return false
	}
	if mask.IsLengths(b.Mask) {
		t.cutLengths(0, b.Len)
		return true
	}
	if !t.hasFlags() {
		return false
	}
	// The loop must stop short of the items whose last vector would run past the mask.
	inside := max(min(t.count, b.Count-t.item-divideUp(-b.Len&15, b.Len)), 0)
	args := loop.FlagLengths{Flags: flagsFrom(b.Mask, t.item*b.Len), Lengths: t.lengths[:inside], Len: b.Len}
	wavg.OldFlagLengths(t.path, &args)
	for i := inside; i < t.count && !args.Holes; i++ {
		keeps := mask.ItemOf(b.Mask, t.item+i, b.Len)
		kept := keeps.Kept()
		t.lengths[i], args.Holes = int32(kept), keeps.Last() >= kept
	}
	return !args.Holes
}

// cutLengths fills in how much each item keeps of the n positions from first on.
func (t *tile) cutLengths(first, n int) {
	for i := range t.count {
		t.lengths[i] = int32(min(max(t.length(t.item+i)-first, 0), n))
	}
}

// weightsAt gives the weights of n positions of the batch from first on, or nil if they are all 1.
func (t *tile) weightsAt(first, n int) *float32 {
	switch {
	case t.hasFlags() && !t.measured:
		if t.holds != first || len(t.flagged) != n {
			t.holds, t.flagged = first, slices.Grow(t.flagged[:0], n+1)[:n]
			flagWeights(t.path, t.flagged, t.b.Mask, t.weights, first)
		}
		return unsafe.SliceData(t.flagged)
	case t.weights != nil:
		return &t.weights[first]
	}
	return nil
}

// flagWeights fills dst with the weights of the positions from first on: 0 if masked, and 1 if weights is nil.
func flagWeights(path isa.Path, dst []float32, m Mask, weights []float32, first int) {
	whole := len(dst) &^ 15
	for done := 0; done < whole; done += segmentLanes {
		args := loop.FlagWeights{Flags: flagsFrom(m, first+done), Dst: dst[done:min(done+segmentLanes, whole)]}
		if weights != nil {
			args.Weights = &weights[first+done]
		}
		wavg.OldFlagWeights(path, &args)
	}
	flags := mask.ItemOf(m, 0, mask.Len(m))
	for i := whole; i < len(dst); i++ {
		switch {
		case !flags.Keeps(first + i):
			dst[i] = 0
		case weights != nil:
			dst[i] = weights[first+i]
		default:
			dst[i] = 1
		}
	}
}

func flagsFrom(m Mask, first int) loop.Flags {
	size, significant := mask.Layout(m)
	return loop.Flags{
		First: unsafe.Pointer(&mask.Bytes(m)[first*size]),
		Size:  size, Significant: [2]uint32{uint32(significant), uint32(significant >> 32)},
	}
}
