package kernels

import (
	"math"
	"slices"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// signBit is the bits of −0. Those of every other negative float32 are greater.
const signBit = 1 << 31

// hasFlags reports whether a mask of flags has yet to be applied.
func (j *job) hasFlags() bool {
	return !mask.KeepsAll(j.b.Mask) && !mask.IsLengths(j.b.Mask) && !j.derived
}

func (j *job) hasWeights() bool { return j.weights != nil || j.hasFlags() }

// weightsAt gives the weights of n positions of the batch from first on, or nil if they are all 1.
func (t *tile) weightsAt(first, n int) *float32 {
	if !t.hasFlags() {
		if t.weights == nil {
			return nil
		}
		return &t.weights[first]
	}
	if t.holds != first || len(t.flagged) != n {
		t.holds, t.flagged = first, slices.Grow(t.flagged[:0], n+1)[:n]
		flagWeights(t.path, t.flagged, t.b.Mask, t.weights, first)
	}
	return unsafe.SliceData(t.flagged)
}

// flagWeights fills dst with the weights of the positions from first on: 0 if masked, and 1 if weights is nil.
func flagWeights(path isa.Path, dst []float32, m Mask, weights []float32, first int) {
	size, significant := mask.Layout(m)
	whole := len(dst) &^ 15
	for done := 0; done < whole; done += segmentLanes {
		args := loop.Flags{
			Dst: dst[done:min(done+segmentLanes, whole)], Flags: unsafe.Pointer(&mask.Bytes(m)[(first+done)*size]),
			Size: size, Significant: [2]uint32{uint32(significant), uint32(significant >> 32)},
		}
		if weights != nil {
			args.Weights = &weights[first+done]
		}
		wavg.FlagWeights(path, &args)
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

// weigh sets each output's Weight to its item's Σw. That is NaN, and so rare, if the weights cancel
// beyond what float64 can follow, or if one is negative and the kernel does not take such.
func (t *tile) weigh(takesNegative bool) {
	if !t.hasWeights() {
		t.weighByLength(func(n float64) float64 { return n })
		return
	}
	t.sweepOf(fromWeights, wavg.WeightTotals)
	a := &t.args
	for i, heaviest := range a.Heaviest[:t.count] {
		if heaviest > signBit && (!takesNegative || math.Abs(a.Total[i]) < 0x1p-16*a.Magnitude[i]) {
			a.Total[i] = math.NaN()
		}
	}
	t.spreadTotals(t.count, t.channels)
}

// weighAfterSum is weigh for a tile just swept by wavg.Sum, whose totals along rows will do where no weight is negative.
func (t *tile) weighAfterSum() {
	if t.b.Dim > 1 || !t.hasWeights() {
		t.weigh(true)
		return
	}
	a := &t.args
	if slices.Max(a.Heaviest[:t.count]) <= signBit {
		t.spreadTotals(t.count, 1)
		return
	}
	quick := a.Total
	t.weigh(true)
	for i, heaviest := range a.Heaviest[:t.count] {
		if heaviest <= signBit {
			a.Weight[i] = quick[i] // as it would be with other neighbours
		}
	}
}

// weighByLength sets each output's Weight from the length of its item.
func (t *tile) weighByLength(total func(length float64) float64) {
	items, channels := t.count, t.channels
	if !mask.IsLengths(t.b.Mask) {
		items, channels = 1, t.args.Outputs
	}
	for i := range items {
		t.args.Total[i] = total(float64(t.length(t.item + i)))
	}
	t.spreadTotals(items, channels)
}

func (t *tile) spreadTotals(items, channels int) {
	if channels == 1 {
		copy(t.args.Weight[:items], t.args.Total[:])
		return
	}
	t.args.Items, t.args.Channels = items, channels
	t.finish(wavg.SpreadTotals)
}
