package generic

import "math"

// A step of an exponential average sets it to keep·average + rate·x, where keep + rate is 1.
type step struct {
	keep, rate float64
	ordinary   bool // that formula will do as it stands
}

func stepOf[F Float](keep, rate float64) step {
	return step{keep, rate, keep > 0 && (rate >= slowRate || rate > 0 && !isWide[F]())}
}

// take is a step for any input. A constant does not drift, and a forgotten infinity leaves no NaN.
func (s *step) take(average decaying, x float64) decaying {
	if average.value == x || s.keep == 0 {
		return decaying{value: x}
	}
	next := average.plus(s.keep, s.rate, s.rate*x)
	if math.Abs(next.value) > math.MaxFloat64 && isFinite(average.value) && isFinite(x) { // by rounding alone
		return decaying{value: math.Copysign(math.MaxFloat64, x)}
	}
	return next
}

// needsCare reports whether the rounding of an ordinary step could show in float64, as a constant that drifts or as an overflow.
func needsCare(average, x, next float64) bool {
	return average == x || math.Abs(next) > math.MaxFloat64
}

// averages is room for the average of each channel, which starts from the stored one, or from 0 if that is nil.
func (it *item[F]) averages(stored []float64) []decaying {
	averages := sized[decaying](&it.room, forSums, it.dim)
	clear(averages)
	for c, average := range stored {
		averages[c].value = average
	}
	return averages
}

// smooth takes the averages through the block of kept steps from lo on, and writes them to the item's span of an output.
func (it *item[F]) smooth(out []F, averages []decaying, lo int, steps []step) {
	x, rows := it.block(lo, 0, it.dim)
	y, outputs := it.outputs(out, lo)
	if it.dim == 1 {
		averages[0] = smoothChannel(y, x, outputs, rows, averages[0], steps)
	} else {
		smoothRows(y, x, outputs, rows, averages, steps)
	}
	for c := range averages {
		averages[c].value = faded(averages[c].value)
	}
}

// smoothChannel keeps a lone average in a register.
func smoothChannel[F Float](y, x []F, outputs, rows []int, average decaying, steps []step) decaying {
	outputs, rows = outputs[:len(steps)], rows[:len(steps)]
	for k := range steps {
		s, x := &steps[k], float64(x[rows[k]])
		if next := s.keep*average.value + s.rate*x; s.ordinary && !(isWide[F]() && needsCare(average.value, x, next)) {
			average = decaying{value: next}
		} else {
			average = s.take(average, x)
		}
		y[outputs[k]] = F(average.value)
	}
	return average
}

func smoothRows[F Float](y, x []F, outputs, rows []int, averages []decaying, steps []step) {
	for k := range steps {
		s, y, x := &steps[k], y[outputs[k]:][:len(averages)], x[rows[k]:][:len(averages)]
		c := 0
		for keep, rate := s.keep, s.rate; s.ordinary && c < len(x); c++ {
			average, x := &averages[c], float64(x[c])
			next := keep*average.value + rate*x
			if isWide[F]() && needsCare(average.value, x, next) {
				break
			}
			average.value, y[c] = next, F(next)
		}
		for ; c < len(x); c++ {
			averages[c] = s.take(averages[c], float64(x[c]))
			y[c] = F(averages[c].value)
		}
	}
}

// finishSmoothing fills in the masked steps, and stores the averages unless stored is nil.
func (it *item[F]) finishSmoothing(out []F, averages []decaying, stored []float64) {
	it.repeatOutputs(out, stored)
	for c := range stored {
		stored[c] = averages[c].value
	}
}
