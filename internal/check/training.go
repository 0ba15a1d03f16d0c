package check

import (
	"math"

	"github.com/wavg/wavg/internal/race"
)

var (
	emaLists  = tensorLists{names: []string{"avg", "x"}, outputs: 1, inPlace: true}
	adamLists = tensorLists{names: []string{"params", "m", "v", "grads"}, outputs: 3}
	clipLists = tensorLists{names: []string{"grads"}, outputs: 1}
)

// reportWrites tells the race detector of tensors that are to be written.
func reportWrites[F Float, V ~[]F](tensors []V) {
	for i := 0; race.Enabled && i < len(tensors); i++ {
		race.Write(tensors[i])
	}
}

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
	reportWrites(avg)
	return checkTensors(fn, &emaLists, avg, x)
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
	sameOrApart(fn, "dst", dst, "avg", avg)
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
	sameOrApart(fn, name, state, "x", x)
}

// paired reports whether state and x have one length, and are the same slice or apart.
func paired[F Float](state, x []F) bool {
	return len(state) == len(x) && (!Overlap(state, x) || &state[0] == &x[0])
}

// AdamConfig has the fields of generic.AdamConfig, so a pointer to one converts to a pointer to the other.
type AdamConfig struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }

// AdamStep checks the arguments of the function of that name.
func AdamStep[F Float](fn Func, param, grad, m, v []F, step int, cfg *AdamConfig) {
	fn.adam(step, cfg)
	fn.Len("grad", len(grad), "len(param)", len(param))
	fn.Len("m", len(m), "len(param)", len(param))
	fn.Len("v", len(v), "len(param)", len(param))
	tensors, names := [...][]F{grad, param, m, v}, [...]string{"grad", "param", "m", "v"}
	race.Read(grad)
	for out := 1; out < len(tensors); out++ {
		race.Write(tensors[out])
		for other := range out {
			if Overlap(tensors[out], tensors[other]) {
				fn.Panicf("%s overlaps %s", names[out], names[other])
			}
		}
	}
}

// AdamStepBatch checks the arguments of the function of that name, and counts the elements of params.
func AdamStepBatch[F Float, V ~[]F](fn Func, params, grads, m, v []V, step int, cfg *AdamConfig) (elements int) {
	fn.adam(step, cfg)
	reportWrites(params)
	reportWrites(m)
	reportWrites(v)
	return checkTensors(fn, &adamLists, params, m, v, grads)
}

func (fn Func) adam(step int, cfg *AdamConfig) {
	fn.AtLeast("step", step, 1)
	fn.Below("LearningRate", cfg.LearningRate, 0, math.Inf(1))
	fn.Below("Beta1", cfg.Beta1, 0, 1)
	fn.Below("Beta2", cfg.Beta2, 0, 1)
	fn.Below("Eps", cfg.Eps, 0, math.Inf(1))
	fn.Below("WeightDecay", cfg.WeightDecay, 0, math.Inf(1))
	if cfg.Beta2 == 0 || cfg.Eps == 0 {
		fn.Panicf("Beta2 is %v and Eps is %v, want both above 0; start from DefaultAdam(), and change its fields", cfg.Beta2, cfg.Eps)
	}
}

// ClipNorm checks the arguments of the function of that name, and counts the elements of grads.
func ClipNorm[F Float, V ~[]F](fn Func, grads []V, limit float64) (elements int) {
	fn.Within("limit", limit, 0, math.Inf(1))
	return checkTensors(fn, &clipLists, grads)
}
