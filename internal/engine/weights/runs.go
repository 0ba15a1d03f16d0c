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
func Fill(path isa.Path, dst []float32, s *Source, runs []loop.SumRun, positions []int, long *Long) {
	values := unsafe.SliceData(s.Values)
	if positions != nil && s.Values != nil {
		for slot, position := range positions {
			dst[slot] = s.Values[position]
		}
		values = nil
	}
	switch s.Kind {
	case Uniform:
		for i := range runs {
			runs[i].Total, runs[i].Gross = float64(runs[i].Len), float32(runs[i].Len)
		}
	case Given:
		copyOfRuns(path, &dst[0], values, runs, 0)
	case Ranks:
		for i := range runs {
			rank(path, dst, runs[i:i+1], long)
		}
	case Scores:
		top := float32(NoTop)
		if long != nil {
			top = long.Top
		}
		softmaxOfRuns(path, &dst[0], values, runs, top, s.Temperature)
	}
}

func copyOfRuns(path isa.Path, dst, values *float32, runs []loop.SumRun, offset float32) {
	var args loop.CopyWeights
	args.Runs, args.Values, args.Weights, args.Offset = runs, values, dst, offset
	wavg.On(path).CopyWeights(&args)
}

// rank numbers the positions of one run.
func rank(path isa.Path, dst []float32, one []loop.SumRun, long *Long) {
	n := int(one[0].Len)
	copy(dst[one[0].Slot:], ranks[:n])
	if long == nil {
		one[0].Total, one[0].Gross = float64(n*(n+1)/2), float32(n*(n+1)/2)
		return
	}
	copyOfRuns(path, &dst[0], nil, one, float32(long.Kept))
	long.Kept += n
}

var ranks = func() (ranks [loop.SumSegment]float32) {
	for i := range ranks {
		ranks[i] = float32(i + 1)
	}
	return ranks
}()
