package oracle

import (
	"math"
	"slices"
)

func (a Arithmetic) update(avg, x float64, decay number) Expectation {
	switch {
	case decay.float() == 0:
		return Exactly(x)
	case decay.float() == 1:
		return Exactly(avg)
	case avg == x && x != 0:
		return Exactly(x)
	}
	return near(a.number(avg).lerp(a.number(x), decay), max(math.Abs(avg), math.Abs(x)))
}

// EMAUpdate is decay·avg + (1−decay)·x.
func (a Arithmetic) EMAUpdate(avg, x, decay float64) Expectation {
	return a.update(avg, x, a.number(decay))
}

// MeanUpdate is avg + (x − avg)/count.
func (a Arithmetic) MeanUpdate(avg, x float64, count int) Expectation {
	return a.update(avg, x, one.sub(one.div(a.number(float64(count)))))
}

// EMAUpdateCompensated judges avg + residual on the scale of the step, plus a millionth of the average:
// an update that dropped the residual would fail. Where x − avg overflows, only avg is judged.
// The new average is element i of the call's first output.
func (a Arithmetic) EMAUpdateCompensated(avg, residual, x, decay float64, i int) (newAvg, newResidual Expectation) {
	if decay == 1 {
		return Exactly(avg), Exactly(residual)
	}
	before := a.number(avg).add(rough(residual))
	after := before.lerp(a.number(x), a.number(decay))
	if !after.finite() {
		return a.EMAUpdate(avg, x, decay), Unspecified
	}
	newResidual = Unspecified
	if math.Abs(x-avg) <= math.MaxFloat32 {
		scale := after.sub(before).abs() + 1e-6*before.abs()
		newResidual = near(after, scale)
		newResidual.distance = func(residual float64, all [][]float64) float64 {
			off := a.number(all[0][i]).add(rough(residual)).sub(after).abs()
			return max(0, off-2*Floor) / max(scale, Floor)
		}
	}
	return near(after, max(math.Abs(avg), math.Abs(x))), newResidual
}

// seen is 1 − decayⁿ.
func (a Arithmetic) seen(decay float64, n int) number {
	return zero.sub(a.number(decay).log().mul(rough(float64(n))).expm1())
}

// Debias is x/(1 − decayⁿ).
func (a Arithmetic) Debias(x []float64, decay float64, n int) []Expectation {
	out, seen := make([]Expectation, len(x)), a.seen(decay, n)
	for i, x := range x {
		out[i] = relative(a.number(x).div(seen))
	}
	return out
}

// Shadow is the average of one parameter, which starts as history[0] and is history[1+i] at the update with decays[i].
func (a Arithmetic) Shadow(history, decays []float64, debias bool) Expectation {
	avg, seen, updates := a.number(history[0]), one, history[1:]
	if debias && len(updates) > 0 {
		avg, seen, history = zero, zero, updates
	}
	for i, x := range updates {
		avg, seen = avg.lerp(a.number(x), a.number(decays[i])), seen.lerp(one, a.number(decays[i]))
	}
	if hasInf(history) || math.IsNaN(avg.float()) && len(decays) > 0 && slices.Max(decays) < 1e-15 {
		return Unspecified
	}
	return near(avg.div(seen), max(largestFinite(history), 4*Floor/Modelled))
}
