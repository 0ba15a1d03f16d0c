package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// signBit is the bits of −0. Those of every other negative float32 are greater.
const signBit = 1 << 31

// weigh sets the divisor of each output to its Σw. That is NaN if a given weight is negative or not finite.
func (t *tile) weigh() {
	switch {
	case t.weights() != nil:
		t.fold(weightTotals)
		for i, largest := range t.largest[:t.items] {
			if largest > signBit || t.total[i] > math.MaxFloat64 {
				t.total[i] = math.NaN()
			}
		}
	case t.runs != nil:
		for i, run := range t.runs {
			t.total[i] = totalOf(run.Kept, t.isRanked())
		}
	case t.holes: // rows that lie side by side have not been counted
		t.fold(weightTotals)
	default:
		t.args.Divisor = t.forEveryOutput(&t.divisor, totalOf(t.b.Len, t.isRanked()))
		return
	}
	t.args.Divisor = t.forEachOutput(&t.divisor, &t.total)
}

// totalOf is Σw of n positions that have no given weights.
func totalOf(n int, ranked bool) float64 {
	if ranked {
		return float64(n) * float64(n+1) / 2
	}
	return float64(n)
}

// weightTotals folds the weights of a block in place of its values, as one channel.
func weightTotals(path isa.Path, args *loop.Fold) {
	k := *args
	k.X, k.Weights = k.Weights, nil
	if k.Layout == loop.AcrossChannels {
		k.Layout, k.Channels, k.Ahead = loop.AlongRow, 1, 0
	}
	wavg.On(path).WeightTotals(&k)
}

// totalWeight is Σw of the tile's i-th item, once it has been weighed.
func (t *tile) totalWeight(i int) float64 { return t.args.Divisor[i*t.channels] }

// forEveryOutput fills a plane with one number.
func (t *tile) forEveryOutput(dst *loop.Plane[float64], number float64) *loop.Plane[float64] {
	wavg.On(t.path).Broadcast(&loop.Broadcast{Dst: dst, Numbers: &number, Items: 1, Channels: t.args.Outputs})
	return dst
}

// forEachOutput is a plane in which each output has the number of its item. It uses room if it needs to.
func (t *tile) forEachOutput(room, numbers *loop.Plane[float64]) *loop.Plane[float64] {
	if t.channels == 1 {
		return numbers
	}
	wavg.On(t.path).Broadcast(&loop.Broadcast{Dst: room, Numbers: &numbers[0], Items: t.items, Channels: t.channels})
	return room
}
