package legacy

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

// weigh sets each output's Weight to its item's Σw.
func (t *tile) weigh(takesNegative bool) {
	t.total(takesNegative)
	t.spreadTotals()
}

// total sets each item's Total to its Σw. That is NaN, and so rare, if the weights cancel
// beyond what float64 can follow, or if one is negative and the kernel does not take such.
func (t *tile) total(takesNegative bool) {
	if !t.hasWeights() {
		t.totalByLength(func(n float64) float64 { return n })
		return
	}
	t.sweepOf(fromWeights, wavg.OldWeightTotals)
	a := &t.args
	for i, heaviest := range a.Heaviest[:t.count] {
		if heaviest > signBit && (!takesNegative || math.Abs(a.Total[i]) < 0x1p-16*a.Magnitude[i]) {
			a.Total[i] = math.NaN()
		}
	}
	a.Items, a.Channels = t.count, t.channels
}

// totalAfterSum is total for a tile just swept by wavg.OldSum, whose totals along rows will do where no weight is negative.
func (t *tile) totalAfterSum() {
	if t.b.Dim > 1 || t.columns.stride > 0 || !t.hasWeights() {
		t.total(true)
		return
	}
	a := &t.args
	if slices.Max(a.Heaviest[:t.count]) <= signBit {
		a.Items, a.Channels = t.count, 1
		return
	}
	quick := a.Total
	t.total(true)
	for i, heaviest := range a.Heaviest[:t.count] {
		if heaviest <= signBit {
			a.Total[i] = quick[i] // as it would be with other neighbours
		}
	}
}

// totalByLength sets each item's Total from its length. Items of one length count as a single one.
func (t *tile) totalByLength(total func(length float64) float64) {
	a := &t.args
	if a.Items, a.Channels = t.count, t.channels; !t.hasLengths() {
		a.Items, a.Channels = 1, a.Outputs
	}
	for i := range a.Items {
		a.Total[i] = total(float64(t.ownLength(i)))
	}
}

// spreadTotals sets each output's Weight to its item's Total. The functions above leave Items and Channels set for it.
func (t *tile) spreadTotals() {
	if a := &t.args; a.Channels == 1 {
		copy(a.Weight[:a.Items], a.Total[:])
		return
	}
	t.finish(wavg.OldSpreadTotals)
}
