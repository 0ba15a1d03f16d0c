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

// take is a step for any input. A forgotten infinity leaves no NaN.
func (s *step) take(average decaying, x float64) decaying {
	if average.value == x || s.keep == 0 {
		return decaying{value: x}
	}
	next := average.plus(s.keep, s.rate, s.rate*x)
	if !isFinite(next.value) {
		return decaying{value: settled(next.value, average.value, x)}
	}
	return next
}

// settled mends the rounding of a step from average to next, as narrowing to float32 would: a constant stays, and nothing overflows.
func settled(next, average, x float64) float64 {
	switch {
	case average == x:
		return x
	case next > math.MaxFloat64:
		return max(average, x)
	case next < -math.MaxFloat64:
		return min(average, x)
	}
	return next
}

// mix is an ordinary step.
func mix[F Float](keep, average, rate, x float64) float64 {
	if isWide[F]() {
		return settled(keep*average+rate*x, average, x)
	}
	return keep*average + rate*x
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
		if s.ordinary {
			average = decaying{value: mix[F](s.keep, average.value, s.rate, x)}
		} else {
			average = s.take(average, x)
		}
		y[outputs[k]] = F(average.value)
	}
	return average
}

func smoothRows[F Float](y, x []F, outputs, rows []int, averages []decaying, steps []step) {
	for k := 0; k < len(steps); k++ {
		if k += mixRows(y, x, outputs[k:], rows[k:], averages, steps[k:]); k < len(steps) {
			for c, x := range x[rows[k]:][:len(averages)] {
				averages[c] = steps[k].take(averages[c], float64(x))
				y[outputs[k]+c] = F(averages[c].value)
			}
		}
	}
}

// mixRows takes the first steps for as long as they are ordinary, and returns how many those are.
func mixRows[F Float](y, x []F, outputs, rows []int, averages []decaying, steps []step) int {
	outputs, rows = outputs[:len(steps)], rows[:len(steps)]
	for k, s := range steps {
		if !s.ordinary {
			return k
		}
		output, row := outputs[k], rows[k]
		for c := range averages {
			next := mix[F](s.keep, averages[c].value, s.rate, float64(x[row+c]))
			averages[c].value, y[output+c] = next, F(next)
		}
	}
	return len(steps)
}

// finishSmoothing fills in the masked steps, and stores the averages unless stored is nil.
func (it *item[F]) finishSmoothing(out []F, averages []decaying, stored []float64) {
	it.repeatOutputs(out, stored)
	for c := range stored {
		stored[c] = averages[c].value
	}
}
