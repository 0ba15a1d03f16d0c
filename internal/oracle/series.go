package oracle

import "math"

// CumulativeMean is the mean of the values so far.
func (a Arithmetic) CumulativeMean(x []float64) []Expectation {
	out, total, magnitude := make([]Expectation, len(x)), zero, zero
	for j, x := range a.numbers(x) {
		n := rough(float64(j + 1))
		total, magnitude = total.add(x), magnitude.add(x.magnitude())
		out[j] = onScale(total.div(n), magnitude.div(n))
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

// EMAStdDev is StdDev of the values so far, under the weights that EMA gives them.
//
// Each value is merged into the older ones as a group of its own, by the distance between the two means.
func (a Arithmetic) EMAStdDev(x []float64, decay float64, start Start, correction float64) []Expectation {
	a.Big = true // the variance of a flat stretch leaves the range of float64
	out, keep := make([]Expectation, len(x)), a.number(decay)
	var total, squares, pairs, offset, spread number // Σw, Σw², Σᵢ≠ⱼ wᵢwⱼ, Σw(x − the latest x) and Σw(x−μ)²
	for j := range x {
		if decay == 0 {
			out[j] = a.StdDev(x[j:j+1], nil, correction)
			continue
		}
		if !finite(x[j]) {
			fill(out[j:], Exactly(nan))
			break
		}
		weight := one.sub(keep)
		if j == 0 && start == FromFirst {
			weight = a.number(1)
		}
		total, spread = total.mul(keep), spread.mul(keep)
		if j > 0 {
			offset = offset.mul(keep).add(total.mul(a.number(x[j-1]).sub(a.number(x[j]))))
			spread = spread.add(offset.mul(offset).mul(weight).div(total.mul(total.add(weight))))
		}
		squares = squares.mul(keep).mul(keep).add(weight.mul(weight))
		pairs, total = pairs.mul(keep).mul(keep).add(two.mul(total).mul(weight)), total.add(weight)
		switch divisor := pairs.add(one.sub(a.number(correction)).mul(squares)); {
		case j > 0 && divisor.div(pairs).abs() < a.leastDivisor():
			out[j] = Unspecified
		case divisor.sign() <= 0:
			out[j] = Exactly(nan)
		case spread.sign() == 0:
			out[j] = Exactly(0)
		default:
			out[j] = relative(spread.mul(total).div(divisor).sqrt())
		}
	}
	return out
}

// TimedEMA is the average of values at some times, in which the past halves with each half-life.
// Its scale is the largest value so far, and one that is not finite spoils the rest.
func (a Arithmetic) TimedEMA(x []float64, times []int64, halfLife float64, start Start) []Expectation {
	out, rate := make([]Expectation, len(x)), a.number(2).log().div(a.number(-halfLife))
	total, weight, top := zero, zero, 0.0
	for j, x := range x {
		if !finite(x) {
			fill(out[j:], Unspecified)
			break
		}
		keep := zero
		if j > 0 {
			if exponent := rate.mul(a.number(float64(uint64(times[j] - times[j-1])))); exponent.float() > -700 {
				keep = exponent.exp()
			}
		}
		if start == Debiased {
			total, weight = total.mul(keep).add(a.number(x)), weight.mul(keep).add(one)
		} else {
			total, weight = total.lerp(a.number(x), keep), one
		}
		top = max(top, math.Abs(x))
		out[j] = near(total.div(weight), top)
	}
	return out
}
