package oracle

import "math"

// CumulativeMean is the mean of the values so far.
func (a Arithmetic) CumulativeMean(x []float64) []Expectation {
	out, total, magnitude := make([]Expectation, len(x)), zero, 0.0
	for j, x := range x {
		total, magnitude = total.add(a.number(x)), magnitude+math.Abs(x)
		out[j] = near(total.div(rough(float64(j+1))), magnitude/float64(j+1))
	}
	return out
}

// Start says how an exponential average begins.
type Start int

const (
	FromFirst Start = iota // at the first value
	FromZero               // at 0
	Debiased               // at 0, and divided by the weight seen so far
)

// EMA is y = decay·y + (1−decay)·x, on the scale of the largest finite value so far.
func (a Arithmetic) EMA(x []float64, decay float64, start Start) []Expectation {
	out, keep := make([]Expectation, len(x)), a.number(decay)
	avg, seen, top := zero, zero, 0.0
	for j, x := range x {
		if decay == 0 || j == 0 && start == FromFirst {
			avg = a.number(x)
		} else {
			avg = avg.lerp(a.number(x), keep)
		}
		if seen = seen.lerp(one, keep); start != Debiased {
			seen = one
		}
		if finite(x) {
			top = max(top, math.Abs(x))
		}
		out[j] = near(avg.div(seen), top)
	}
	return out
}
