package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// signBit is the bits of −0. Those of every other negative float32 are greater.
const signBit = 1 << 31

// weightTotals is Σw and Σw² of each item, for the kernels that take no negative weights.
type weightTotals struct {
	total, squares loop.Plane[float64]
	largest        loop.Plane[uint32]
}

// weigh is each output's Σw, or without weights how many positions it keeps. It is NaN if a weight is negative or not finite.
func (t *tile) weigh() *loop.Plane[float64] {
	if t.weights == nil {
		return t.counts()
	}
	w := partialOf[weightTotals](t)
	if t.layout == sideBySide && t.channels == 1 && t.filler == noFiller {
		k := *t.whole()
		k.X = k.Weights
		w.fold(t.path, &k)
	} else {
		w.foldRows(t)
	}
	for i, largest := range w.largest[:t.items] {
		if largest > signBit || w.total[i] > math.MaxFloat64 {
			w.total[i] = math.NaN()
		}
	}
	return t.forEachOutput(&w.total)
}

// foldRows takes each item's weights as a row.
func (w *weightTotals) foldRows(t *tile) {
	k := loop.Block{Items: t.items, Len: t.b.Len, Channels: 1, AlongRows: true}
	if t.items > 1 {
		if t.length > 0 {
			k.X = &t.weightsAt(t.first, t.length)[0]
		}
		if t.ragged {
			k.Runs = &t.runs[0]
		}
		w.fold(t.path, &k)
		return
	}
	for done := 0; done < max(t.length, 1); done += blockLanes {
		if k.Len, k.Resume = min(blockLanes, t.length-done), done > 0; k.Len > 0 {
			k.X = &t.weightsAt(t.first+done, k.Len)[0]
		}
		w.fold(t.path, &k)
	}
}

func (w *weightTotals) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).WeightTotals(&loop.WeightTotals{Block: *k, Weight: &w.total, Squares: &w.squares, LargestWeight: &w.largest})
}

// spoilBadWeights makes NaN of the results for which weigh has given NaN.
func (t *tile) spoilBadWeights(weight *loop.Plane[float64]) {
	for i := 0; t.weights != nil && i < t.items; i++ {
		for channel := 0; math.IsNaN(weight[t.output(i, 0)]) && channel < t.channels; channel++ {
			t.results[t.output(i, channel)] = float32(math.NaN())
		}
	}
}
