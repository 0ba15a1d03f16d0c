package legacy

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// PowerMean is (Σxᵖ/n)^(1/p) over the n kept positions of each item, Count×Dim.
// p may be anything but NaN: −1 is the harmonic mean, 0 the geometric, 1 the arithmetic and 2 the root mean square.
//
// The first of these rules that applies decides a channel:
//   - an item that keeps nothing gives 0;
//   - a NaN gives NaN;
//   - p = +Inf gives [Max], and p = −Inf gives [Min];
//   - a negative value gives NaN unless p is whole and at least 1, and then an odd root keeps the sign;
//   - a zero gives 0 for p ≤ 0.
//
// The relative error is at most 2e-6 at every p, and no power overflows or underflows on the way.
// For odd p on mixed signs, the result's p-th power is within p × 2e-6 × the mean of |x|ᵖ.
func PowerMean(dst []float32, b Batch, p float64) []float32 {
	const fn check.Func = "kernels.PowerMean"
	fn.Power(p)
	dst = check.Pooled(fn, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, p: p, floor: noFloor}
	return j.powerMean()
}

// WeightedPowerMean is (Σw·xᵖ/Σw)^(1/p), Count×Dim, with the rules and the bound of [PowerMean].
//
// weights is Count×Len, or nil for uniform. A position of weight 0 is skipped, whatever it holds.
// A weight that is negative or not finite makes its item NaN.
func WeightedPowerMean(dst []float32, b Batch, weights []float32, p float64) []float32 {
	const fn check.Func = "kernels.WeightedPowerMean"
	fn.Power(p)
	dst = check.Weighted(fn, dst, viewOf(&b), weights)
	j := job{path: isa.Current(), b: b, dst: dst, weights: weights, p: p, floor: noFloor}
	return j.powerMean()
}

// GeM is generalised-mean pooling: the [PowerMean] of max(x, eps), Count×Dim, with the same bound.
// eps is finite and not negative; p = 3 and eps = 1e-6 are usual.
// A kept NaN gives NaN, not eps, and an item that keeps nothing gives zeros.
func GeM(dst []float32, b Batch, p, eps float64) []float32 {
	const fn check.Func = "kernels.GeM"
	fn.Power(p)
	fn.Floor(eps)
	dst = check.Pooled(fn, dst, viewOf(&b))
	j := job{path: isa.Current(), b: b, dst: dst, p: p, floor: math.Abs(eps)}
	return j.powerMean()
}

// noFloor is below every float32, and rounds to −Inf.
var noFloor = math.Inf(-1)

func (j *job) powerMean() []float32 {
	switch p := j.p; {
	case math.IsInf(p, 0):
		return j.run(&extreme)
	case p == 1 && j.floor == noFloor:
		return j.run(&arithmeticMean)
	case p == 2 || p == 3 || p == 4:
		return j.run(&wholePowerMean)
	case 0 <= j.floor && j.floor < loop.TablesFrom: // the direct loops below would hide it
	case 1 <= p && p < maxTabledPower:
		return j.run(&tabledPowerMean)
	case p == 0.5:
		return j.run(&squareRootMean)
	case p == -1:
		return j.run(&harmonicMean)
	case p == 0 && j.weights == nil:
		return j.run(&geometricMean)
	}
	return j.run(&scaledPowerMean)
}

func genericPowerMean(j job) {
	if j.floor == noFloor {
		generic.WeightedPowerMean(j.dst, j.b, j.weights, j.p)
	} else {
		generic.GeM(j.dst, j.b, j.p, j.floor)
	}
}

// takeRoot multiplies Result by the p-th root of the mean of the powers, less bias, in Sum. A mean below least is rare.
func (t *tile) takeRoot(p, bias, least float64) {
	t.weigh(false)
	a := &t.args
	a.Root, a.Bias, a.Faintest, a.Underflow = 1/p, bias, least, float64(t.b.Len)*loop.FaintestMean
	t.finish(wavg.OldRoot)
}
