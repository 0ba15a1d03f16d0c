package legacy

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/mask"
)

// Max is the greatest kept value of each channel, Count×Dim. It is exact.
// A kept NaN gives NaN, +0 counts as greater than −0, and an item that keeps nothing gives zeros.
func Max(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Max", dst, viewOf(&b))
	path := isa.Current()
	if rowExtreme(path, dst, &b, false) {
		return dst
	}
	j := job{path: path, b: b, dst: dst, p: math.Inf(1), floor: noFloor}
	return j.run(&extreme)
}

// Min is the least kept value of each channel, Count×Dim. It is exact.
// A kept NaN gives NaN, −0 counts as less than +0, and an item that keeps nothing gives zeros.
func Min(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Min", dst, viewOf(&b))
	path := isa.Current()
	if rowExtreme(path, dst, &b, true) {
		return dst
	}
	j := job{path: path, b: b, dst: dst, p: math.Inf(-1), floor: noFloor}
	return j.run(&extreme)
}

// First copies the first kept position of each item, whichever side is padded, Count×Dim: the CLS token of an encoder.
// An item that keeps nothing gives zeros.
func First(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.First", dst, viewOf(&b))
	return mask.Pick(dst, b.Data, b.Mask, b.Len, b.Dim, mask.Item.First)
}

// Last copies the last kept position of each item, whichever side is padded, Count×Dim: the final token of a decoder.
// An item that keeps nothing gives zeros.
func Last(dst []float32, b Batch) []float32 {
	dst = check.Pooled("kernels.Last", dst, viewOf(&b))
	return mask.Pick(dst, b.Data, b.Mask, b.Len, b.Dim, mask.Item.Last)
}

// extreme is the power mean for p = ±Inf.
var extreme = kernel{
	cost: sumCost, shortRows: shortExtremes, packsFrom: lightPacks,
	tile: func(t *tile) {
		a := &t.args
		t.sweep(wavg.OldExtremes)
		if t.weights != nil {
			t.weigh(false)
			for i, w := range a.Weight[:a.Outputs] {
				if w-w != 0 {
					a.SignedMax[i], a.UnsignedMax[i] = math.MaxInt32, math.MaxInt32 // as if a value were NaN
				}
			}
		}
		a.Floor, a.Lower = float32(t.floor), t.p < 0
		t.deliver(wavg.OldExtreme)
	},
	reference: func(j job) {
		switch {
		case j.weights != nil || j.floor != noFloor:
			genericPowerMean(j)
		case j.p > 0:
			generic.Max(j.dst, j.b)
		default:
			generic.Min(j.dst, j.b)
		}
	},
}
