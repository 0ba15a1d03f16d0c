package weights

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// Long is what the weights of a segment need to know about the rest of its item.
type Long struct {
	Top  float32 // the item's greatest score
	Kept int     // how many positions it keeps before the segment
}

// Fill puts the weights of some runs in their slots of dst, and sets the Total and the Gross of each. Uniform weights are not stored.
//
// If a run has holes, positions lists the one in each slot. Otherwise it is nil.
// Each run is a whole item if long is nil. Otherwise they are the next segments of one, and long is moved past them.
func Fill(path isa.Path, dst []float32, s *Source[float32], runs []loop.SumRun, positions []int, long *Long) {
	args := loop.RunWeights{Runs: runs, Values: unsafe.SliceData(s.Values), Weights: &dst[0]}
	if positions != nil && s.Values != nil {
		Gather(dst, s.Values, positions)
		args.Values = nil
	}
	switch s.Kind {
	case Uniform:
		for i := range runs {
			runs[i].Total = float64(runs[i].Len)
		}
	case Given:
		wavg.On(path).CopyWeights(&loop.CopyWeights{RunWeights: args})
	case Ranks:
		for i := range runs {
			rank(path, dst, runs[i:i+1], long)
		}
	case Scores:
		top := float32(NoTop)
		if long != nil {
			top = long.Top
		}
		softmaxOfRuns(path, args, top, s.Temperature)
	}
}

// Gather copies the values at some positions to the start of dst.
func Gather(dst, values []float32, positions []int) {
	for i, position := range positions {
		dst[i] = values[position]
	}
}

// rank numbers the positions of one run.
func rank(path isa.Path, dst []float32, one []loop.SumRun, long *Long) {
	n := int(one[0].Len)
	copy(dst[one[0].Slot:], ranks[:n])
	if long == nil {
		one[0].Total = float64(n * (n + 1) / 2)
		return
	}
	wavg.On(path).CopyWeights(&loop.CopyWeights{RunWeights: loop.RunWeights{Runs: one, Weights: &dst[0]}, Offset: float32(long.Kept)})
	long.Kept += n
}

var ranks = func() (ranks [loop.SumSegment]float32) {
	for i := range ranks {
		ranks[i] = float32(i + 1)
	}
	return ranks
}()
