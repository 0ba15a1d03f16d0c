package legacy

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

var scaledPowerMean = kernel{
	cost: 300, shortRows: shortRows, packsFrom: heavyPacks,
	tile: func(t *tile) {
		t.scaledPowerMean()
		t.deliverResults()
	},
	reference: genericPowerMean,
}

// scaledPowerMean divides each channel by its pivot, the value with the largest power, so that no term exceeds 1.
func (t *tile) scaledPowerMean() {
	a, p := &t.args, t.p
	signed := p >= 1 && p == math.Trunc(p) && t.floor == noFloor
	t.findPivot(p <= 0, signed)
	if math.Abs(p) < 1 {
		// Near 0 the terms are summed less 1, which would swamp them. The least p gives the geometric mean to the last bit.
		a.Power, a.Bias = max(math.Abs(p), 0x1p-400), 0
		if a.Power < 0x1p-10 {
			a.Bias = 1
		}
		if p <= 0 {
			a.Power = -a.Power
		}
		t.sweep(wavg.OldGentlePowers)
		t.takeRoot(a.Power, a.Bias, loop.FaintestMean)
		return
	}
	t.setScale(steepest(p))
	if a.Odd = 0; signed {
		a.Odd = uint32(math.Mod(p, 2)) * signBit
	}
	t.sweep(wavg.OldScaledPowers)
	t.takeRoot(steepest(p), 0, loop.FaintestMean)
}

// steepest limits a power to where its mean is the extreme value within the bound, and a logarithm's error cannot overflow a term.
func steepest(p float64) float64 { return min(max(p, -0x1p28), 0x1p28) }

// findPivot leaves in Result each output's least value if lower, or else its largest magnitude. A negative value is rare unless signed.
func (t *tile) findPivot(lower, signed bool) {
	a := &t.args
	a.Lower, a.Floor, a.Smallest = lower, float32(t.floor), 0
	switch {
	case t.floor == noFloor:
		a.Floor = math.Float32frombits(signBit) // the least bits, as an integer
	case 0 < t.floor && t.floor < 0x1p-126:
		a.Floor, a.Smallest = math.SmallestNonzeroFloat32, 0x1p-126 // float32 cannot hold this floor, so reaching it is rare
	}
	if signed {
		a.Smallest = float32(noFloor)
	}
	t.sweep(wavg.OldExtremes)
	t.finish(wavg.OldPivot)
	if !signed {
		a.Floor = max(a.Floor, 0) // turns −0 into +0
	}
}

// setScale prepares the loops that work out 2^(y·scale).
func (t *tile) setScale(scale float64) {
	a := &t.args
	a.Scale = float32(scale)
	a.ScaleRest, a.Most = float32(scale-float64(a.Scale)), float32(127/math.Abs(scale))
	a.Least = -a.Most
}
