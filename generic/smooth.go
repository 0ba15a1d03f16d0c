package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// A step of an exponential average sets it to keep·average + rate·x, where keep + rate is 1.
type step struct {
	keep, rate float64
	ordinary   bool // that formula will do as it stands
}

func stepOf[F Float](keep, rate float64) step {
	if !arith.Is64[F]() || rate < slowRate {
		return step{keep, rate, keep > 0 && rate > 0 && !arith.Is64[F]()}
	}
	// If the two add up to no more than 1, an average of the largest float64 cannot round to infinity.
	if rate = 1 - keep; 1-rate < keep {
		rate -= 0x1p-53
	}
	return step{keep, rate, keep > 0}
}

// mix is an ordinary step. The average of a constant series must stay that constant.
// In float32 the final rounding ensures it, and in float64 the test does.
func mix[F Float](keep, average, rate, x float64) float64 {
	if !arith.Is64[F]() || average != x {
		average = keep*average + rate*x
	}
	return average
}

// take is a step for any input. A forgotten infinity leaves no NaN.
func (s *step) take(average decaying, x float64) decaying {
	if average.value == x || s.keep == 0 {
		return decaying{value: x}
	}
	next := average.plus(s.keep, s.rate, s.rate*x)
	if math.Abs(next.value) > math.MaxFloat64 && arith.IsFinite(average.value) && arith.IsFinite(x) { // by rounding alone
		return decaying{value: math.Copysign(math.MaxFloat64, x)}
	}
	return next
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
	for k := 0; k < len(steps); k++ {
		taken := 0
		switch {
		case !steps[k].ordinary:
		case it.dim > 4:
			taken = mixRows(y, x, outputs[k:], rows[k:], averages, steps[k:])
		default:
			for c := 0; c < it.dim; c += 2 {
				taken = mixPair(y[c:], x[c:], outputs[k:], rows[k:], averages[c:min(c+2, it.dim)], steps[k:])
			}
		}
		if k += taken; k < len(steps) {
			for c, x := range x[rows[k]:][:len(averages)] {
				averages[c] = steps[k].take(averages[c], float64(x))
				y[outputs[k]+c] = F(averages[c].value)
			}
		}
	}
	for c := range averages {
		averages[c].value = faded(averages[c].value)
	}
}

// mixRows takes the first steps for as long as they are ordinary, and returns how many those are.
func mixRows[F Float](y, x []F, outputs, rows []int, averages []decaying, steps []step) int {
	outputs, rows = outputs[:len(steps)], rows[:len(steps)]
	for k, s := range steps {
		if !s.ordinary {
			return k
		}
		y, x := y[outputs[k]:][:len(averages)], x[rows[k]:][:len(averages)]
		for c := range averages {
			averages[c].value = mix[F](s.keep, averages[c].value, s.rate, float64(x[c]))
			y[c] = F(averages[c].value)
		}
	}
	return len(steps)
}

// mixPair is mixRows for one channel or two. It keeps them in registers, since each step waits for the last.
func mixPair[F Float](y, x []F, outputs, rows []int, averages []decaying, steps []step) (k int) {
	outputs, rows = outputs[:len(steps)], rows[:len(steps)]
	a, b := averages[0].value, averages[len(averages)-1].value
	for ; k < len(steps) && steps[k].ordinary; k++ {
		keep, rate, output, row := steps[k].keep, steps[k].rate, outputs[k], rows[k]
		a = mix[F](keep, a, rate, float64(x[row]))
		if y[output] = F(a); len(averages) == 2 {
			b = mix[F](keep, b, rate, float64(x[row+1]))
			y[output+1] = F(b)
		}
	}
	averages[len(averages)-1].value, averages[0].value = b, a
	return k
}

// finishSmoothing fills in the masked steps, and stores the averages unless stored is nil.
func (it *item[F]) finishSmoothing(out []F, averages []decaying, stored []float64) {
	it.repeatOutputs(out, stored)
	for c := range stored {
		stored[c] = averages[c].value
	}
}
