package check

import "math"

// Span checks a number of steps, called name, that an average reaches over.
func (fn Func) Span(name string, steps float64) { fn.Within(name, steps, 1, math.Inf(1)) }

// HalfLife checks a half-life.
func (fn Func) HalfLife(steps float64) { fn.Within("halfLife", steps, 0, math.Inf(1)) }

// WarmupTimm checks the arguments of the function of that name.
func (fn Func) WarmupTimm(gamma, power float64) {
	if !(0 < gamma && gamma < math.Inf(1)) {
		fn.Panicf("gamma is %v, want it in (0, +Inf)", gamma)
	}
	fn.Below("power", power, 0, math.Inf(1))
}
