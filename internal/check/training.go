package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unsafe"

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
	fn.adam(step, cfg)
	adamTensors(fn, [4][]F{param, grad, m, v}, func(i int) string { return [...]string{"param", "grad", "m", "v"}[i] })
}

// AdamStepBatch checks the arguments of the function of that name, and counts the elements of params.
func AdamStepBatch[F Float, V ~[]F](fn Func, params, grads, m, v []V, step int, cfg *AdamConfig) (elements int) {
	fn.adam(step, cfg)
	fn.Len("grads", len(grads), "len(params)", len(params))
	fn.Len("m", len(m), "len(params)", len(params))
	fn.Len("v", len(v), "len(params)", len(params))
	for t := range params {
		adamTensors(fn, [4][]F{params[t], grads[t], m[t], v[t]}, func(i int) string {
			return fmt.Sprintf("%s[%d]", [...]string{"params", "grads", "m", "v"}[i], t)
		})
		elements += len(params[t])
	}
	return elements
}

func (fn Func) adam(step int, cfg *AdamConfig) {
	fn.AtLeast("step", step, 1)
	fn.Below("LearningRate", cfg.LearningRate, 0, math.Inf(1))
	fn.Below("Beta1", cfg.Beta1, 0, 1)
	fn.Below("Beta2", cfg.Beta2, 0, 1)
	fn.Below("Eps", cfg.Eps, 0, math.Inf(1))
	fn.Below("WeightDecay", cfg.WeightDecay, 0, math.Inf(1))
}

// adamTensors checks a parameter, its gradient and its two moments, which name spells by their index.
func adamTensors[F Float](fn Func, tensors [4][]F, name func(int) string) {
	const param, grad, m, v = 0, 1, 2, 3
	for i := grad; i <= v; i++ {
		if len(tensors[i]) != len(tensors[param]) {
			fn.wrongLen(name(i), len(tensors[i]), "len("+name(param)+")", len(tensors[param]))
		}
	}
	race.Read(tensors[grad])
	for _, pair := range &[...][2]uint8{{param, grad}, {m, grad}, {v, grad}, {m, param}, {v, param}, {v, m}} {
		if race.Write(tensors[pair[0]]); Overlap(tensors[pair[0]], tensors[pair[1]]) {
			fn.Panicf("%s overlaps %s", name(int(pair[0])), name(int(pair[1])))
		}
	}
}

// ClipNorm checks the arguments of the function of that name, and counts the elements of grads.
func ClipNorm[F Float, V ~[]F](fn Func, grads []V, limit float64) (elements int) {
	fn.Within("limit", limit, 0, math.Inf(1))
	for _, g := range grads {
		race.Read(g)
		elements += len(g)
	}
	return elements
}

// FirstListings finds where each tensor is first listed, and checks that different tensors are apart.
func FirstListings[V ~[]float32](fn Func, params []V) []int {
	first := make([]int, len(params))
	var byAddress []int
	for i, p := range params {
		first[i] = i
		if len(p) > 0 {
			byAddress = append(byAddress, i)
		}
	}
	address := func(i int) uintptr { return uintptr(unsafe.Pointer(&params[i][0])) }
	slices.SortStableFunc(byAddress, func(i, j int) int { return cmp.Compare(address(i), address(j)) })
	for k := 1; k < len(byAddress); k++ {
		i, j := byAddress[k-1], byAddress[k]
		if Same(params[i], params[j]) {
			first[j] = first[i]
		} else if Overlap(params[i], params[j]) {
			fn.Panicf("params[%d] overlaps params[%d] without being the same slice", i, j)
		}
	}
	return first
}
