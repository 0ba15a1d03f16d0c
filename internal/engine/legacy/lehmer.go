package legacy

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
)

// LehmerMean is Σxᵖ/Σxᵖ⁻¹ over the kept positions of each item, Count×Dim: the mean in which each value has the weight xᵖ⁻¹.
// p may be anything but NaN: 0 is the harmonic mean, 1 the arithmetic, 2 the contraharmonic, and ±Inf the maximum and minimum.
//
// A NaN gives NaN, as does a negative value unless p = 1. Otherwise a channel gives 0 if it keeps nothing,
// if it is all zeros, or if it has a zero and p < 1.
//
// The relative error is at most 2e-6 at every p, and no power overflows or underflows on the way.
func LehmerMean(dst []float32, b Batch, p float64) []float32 {
	const fn check.Func = "kernels.LehmerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, p: p, floor: noFloor}
	switch p {
	case 1:
		return j.run(&weightedMean)
	case 2, 3, 4:
		return j.run(&wholeLehmerMean)
	}
	return j.run(&scaledLehmerMean)
}

func genericLehmerMean(j job) { generic.LehmerMean(j.dst, j.b, j.p) }

// wholeLehmerMean multiplies the powers out as they are. Those that leave float32's range are rare.
var wholeLehmerMean = kernel{
	cost: sumCost, shortRows: shortRows, packsFrom: lightPacks,
	tile: func(t *tile) {
		if t.args.Scale = float32(t.p); t.p == 2 {
			t.sweep(wavg.OldContraharmonicSums)
		} else {
			t.sweep(wavg.OldLehmerSums)
		}
		t.args.Underflow = float64(t.b.Len) * 0x1p-124
		t.deliver(wavg.OldWholeLehmer)
	},
	reference: genericLehmerMean,
}

// scaledLehmerMean weights each value by its ratio to the pivot, to the power p − 1.
var scaledLehmerMean = kernel{
	cost: 350, shortRows: shortRows, packsFrom: heavyPacks,
	tile: func(t *tile) {
		t.findPivot(t.p < 1, false)
		t.setScale(steepest(t.p - 1))
		t.args.Lightest = lightest(t.b.Len)
		t.sweep(wavg.OldScaledLehmerSums)
		t.deliver(wavg.OldScaledLehmer)
	},
	reference: genericLehmerMean,
}
