package check

import (
	"math"

	"github.com/wavg/wavg/internal/race"
)

// EMAUpdate checks the arguments of the function of that name.
func EMAUpdate[F Float](fn Func, avg, x []F, decay float64) {
	race.Write(avg)
	race.Read(x)
	if !(0 <= decay && decay <= 1 && paired(avg, x)) {
		fn.Within("decay", decay, 0, 1)
		updated(fn, "avg", avg, x)
	}
}

// EMAUpdateBatch checks the arguments of the function of that name, and counts the elements of avg.
func EMAUpdateBatch[F Float, V ~[]F](fn Func, avg, x []V, decay float64) (elements int) {
	fn.Within("decay", decay, 0, 1)
	fn.Len("x", len(x), "len(avg)", len(avg))
	for i, a := range avg {
		race.Write(a)
		race.Read(x[i])
		if !paired(a, x[i]) {
			if len(a) != len(x[i]) {
				fn.Panicf("len(x[%d]) is %d, want len(avg[%[1]d]) = %[3]d", i, len(x[i]), len(a))
			}
			fn.Panicf("avg[%d] overlaps x[%[1]d] without being the same slice", i)
		}
		elements += len(a)
	}
	return elements
}

// EMAUpdateCompensated checks the arguments of the function of that name.
func EMAUpdateCompensated[F Float](fn Func, avg, residual, x []F, decay float64) {
	EMAUpdate(fn, avg, x, decay)
	fn.Len("residual", len(residual), "len(avg)", len(avg))
	race.Write(residual)
	Apart(fn, "residual", residual, "avg", avg)
	Apart(fn, "residual", residual, "x", x)
}

// Debias checks the arguments of the function of that name, and returns dst.
func Debias[F Float](fn Func, dst, avg []F, decay float64, step int) []F {
	fn.Below("decay", decay, 0, 1)
	fn.AtLeast("step", step, 1)
	dst = Dst(fn, dst, "len(avg)", len(avg))
	SameOrApart(fn, "dst", dst, "avg", avg)
	return dst
}

// MeanUpdate checks the arguments of the function of that name.
func MeanUpdate[F Float](fn Func, mean, x []F, count int) {
	fn.AtLeast("count", count, 1)
	updated(fn, "mean", mean, x)
}

// updated checks state that moves toward x.
func updated[F Float](fn Func, name string, state, x []F) {
	if len(x) != len(state) {
		fn.wrongLen("x", len(x), "len("+name+")", len(state))
	}
	race.Write(state)
	SameOrApart(fn, name, state, "x", x)
}

// paired reports whether state and x have one length, and are the same slice or apart.
func paired[F Float](state, x []F) bool {
	return len(state) == len(x) && (!Overlap(state, x) || &state[0] == &x[0])
}

// AdamConfig has the fields of generic.AdamConfig, so a pointer to one converts to a pointer to the other.
type AdamConfig struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }

// AdamStep checks the arguments of the function of that name.
func AdamStep[F Float](fn Func, param, grad, m, v []F, step int, cfg *AdamConfig) {
	fn.AtLeast("step", step, 1)
	fn.Below("LearningRate", cfg.LearningRate, 0, math.Inf(1))
	fn.Below("Beta1", cfg.Beta1, 0, 1)
	fn.Below("Beta2", cfg.Beta2, 0, 1)
	fn.Below("Eps", cfg.Eps, 0, math.Inf(1))
	fn.Below("WeightDecay", cfg.WeightDecay, 0, math.Inf(1))
	fn.Len("grad", len(grad), "len(param)", len(param))
	fn.Len("m", len(m), "len(param)", len(param))
	fn.Len("v", len(v), "len(param)", len(param))
	race.Write(param)
	race.Write(m)
	race.Write(v)
	Apart(fn, "param", param, "grad", grad)
	Apart(fn, "m", m, "grad", grad)
	Apart(fn, "v", v, "grad", grad)
	Apart(fn, "m", m, "param", param)
	Apart(fn, "v", v, "param", param)
	Apart(fn, "v", v, "m", m)
}
