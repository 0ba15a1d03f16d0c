package kernels

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
)

// signBit is the bits of −0. Those of every other negative float32 are greater.
const signBit = 1 << 31

// significant is the bits of a weight that keep its position.
func (j *job) significant() uint32 {
	if j.derived {
		return math.MaxUint32
	}
	return signBit - 1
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
	if t.b.Dim > 1 || t.columns.stride > 0 || !t.hasWeights() {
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
	if !t.hasLengths() {
		items, channels = 1, t.args.Outputs
	}
	for i := range items {
		t.args.Total[i] = total(float64(t.ownLength(i)))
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
