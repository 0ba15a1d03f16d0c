package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
)

// EMAStdDev is [EMA], and writes to stdDev, unless nil, the standard deviation under the same weights. See kernels.EMAStdDev.
func EMAStdDev[F Float](dst, stdDev []F, b Batch[F], decay float64, start Start, correction float64) []F {
	dst = check.EMAStdDev("generic.EMAStdDev", dst, stdDev, b.checked(), decay, int(start), correction)
	if len(stdDev) == 0 {
		return EMA(dst, b, decay, start)
	}
	it := b.items()
	defer it.close()
	var schedule emaSchedule
	var w emaWeights
	spreads, steps, known := sized[emaSpread](&it.room, forTotals, it.dim), sized[spreadStep](&it.room, forDots, blockLen), 0
	for it.next() {
		means, deviations, averages := it.span(dst, it.dim), it.span(stdDev, it.dim), it.averages(nil)
		for lo := 0; lo < it.n; lo += blockLen {
			if it.n > known { // short items share the known steps
				if known = 0; lo == 0 {
					schedule = emaSchedule{decay: decay, start: start}
					w = emaWeights{decay: decay, correction: correction, debiased: start == Debiased}
					known = min(it.n, blockLen)
				}
				it.spreadSteps(steps, &schedule, &w, lo)
			}
			x, rows := it.block(lo, 0, it.dim)
			y, _ := it.outputs(means, lo)
			z, outputs := it.outputs(deviations, lo)
			for c := range spreads {
				if lo == 0 {
					spreads[c] = startSpread(float64(x[rows[0]+c]))
				}
				followChannel(&averages[c], &spreads[c], y[c:], z[c:], x[c:], outputs, rows, steps, decay)
			}
		}
		it.repeatOutputs(means, nil)
		it.repeatOutputs(deviations, nil)
	}
	b.checked().ClearGaps(dst, b.Dim)
	b.checked().ClearGaps(stdDev, b.Dim)
	return dst
}

// A spreadStep is what a step shares among all channels. With rate = 1−decay, it takes the total weight from before to after.
type spreadStep struct {
	step   // of the average
	before float64
	gain   float64 // rate/(before·after)
	factor float64 // 4·√(decay/the variance's divisor), or NaN if that is not positive
}

// spreadSteps sets steps to those of the block from lo on. They hold those of the block before.
func (it *item[F]) spreadSteps(steps []spreadStep, schedule *emaSchedule, w *emaWeights, lo int) {
	if w.steady {
		return
	}
	ofAverage, ordinary := it.emaSteps(schedule, lo), stepOf[F](w.decay, 1-w.decay).ordinary
	w.steady = w.settled && schedule.steady
	for k, step := range ofAverage {
		steps[k] = w.next()
		steps[k].step, steps[k].ordinary = step, step.ordinary && ordinary
	}
}

// followChannel takes one channel through a block. y gets the averages, and z the deviations.
func followChannel[F Float](a *decaying, s *emaSpread, y, z, x []F, outputs, rows []int, steps []spreadStep, decay float64) {
	outputs, steps, z = outputs[:len(rows)], steps[:len(rows)], z[:len(y)]
	for k := 0; k < len(rows); k++ {
		average, previous, gap, squares := a.value, s.previous, s.gap.value, s.squares.value
		for ; uint(k) < uint(len(rows)); k++ {
			x, at, step := float64(x[rows[k]]), outputs[k], &steps[k]
			nextGap := decay*gap + step.before*(x/4-previous)
			scaled := nextGap * s.perUnit
			nextSquares := decay*squares + step.gain*scaled*scaled
			if nextSquares <= 0x1p-400 || nextSquares >= 0x1p400 || !step.ordinary {
				break
			}
			average, previous, gap, squares = mix[F](step.keep, average, step.rate, x), x/4, nextGap, nextSquares
			y[at], z[at] = F(average), F(math.Sqrt(squares)*step.factor*s.unit)
		}
		if a.value, s.previous, s.gap.value, s.squares.value = average, previous, gap, squares; k < len(rows) {
			x := float64(x[rows[k]])
			if *a = steps[k].take(*a, x); decay == 0 {
				*s = startSpread(x)
			}
			y[outputs[k]], z[outputs[k]] = F(a.value), F(s.add(x/4, &steps[k], decay))
		}
	}
	if a.value = faded(a.value); math.Abs(s.gap.value) < stallingGap {
		s.gap = decaying{}
	}
}

// stallingGap is the size below which a gap would decay no further.
const stallingGap = 0x1p-1066

// emaWeights follow the total weight, from which the steps of the spread come.
type emaWeights struct {
	decay, correction float64
	debiased          bool

	seen    decaying // 1−decayᵗ
	settled bool     // that has stopped growing
	steady  bool     // the steps of the last block were all alike, and serve the later ones too
}

func (w *emaWeights) next() spreadStep {
	rate, earlier := 1-w.decay, w.seen.value
	w.seen = w.seen.plus(w.decay, rate, rate)
	seen := w.seen.value
	before, after, pairs := 1.0, 1.0, earlier*(2-earlier)
	if w.debiased {
		before, after, pairs = max(earlier, rate), seen, earlier // the first gap is 0, whatever its weight
	}
	// Σw − correction·Σw²/Σw, in a form that does not cancel at a correction of 1.
	divisor := (1-w.correction)*after + w.correction*pairs*(2*w.decay/(1+w.decay))
	w.settled = seen == earlier && seen > 1-0x1p-40
	step := spreadStep{before: before, gain: rate / (before * after), factor: math.NaN()}
	if divisor > 0 {
		step.factor = 4 * math.Sqrt(w.decay/divisor)
	}
	return step
}

// An emaSpread follows one channel. It works from the changes of x and never from its average,
// so a large average costs no digits, and a flat stretch adds nothing but zeros.
// It keeps quarters of the values, whose differences cannot overflow.
type emaSpread struct {
	previous      float64
	gap           decaying // before·(x − the average before x)
	squares       decaying // Σw(x − the average)²/decay, in squared units
	unit, perUnit float64
}

func startSpread(x float64) emaSpread { return emaSpread{previous: x / 4, unit: 1, perUnit: 1} }

// add takes in a quarter of any next value, and returns the standard deviation.
func (s *emaSpread) add(x float64, w *spreadStep, decay float64) float64 {
	s.gap = s.gap.plus(decay, 1-decay, w.before*(x-s.previous+0*x)) // NaN for an infinity
	gap, old, scaled := s.gap.value, s.squares.value, s.gap.value*s.perUnit
	s.squares = s.squares.plus(decay, 1-decay, w.gain*scaled*scaled)
	squares := s.squares.value
	if inRange := 0x1p-400 < squares && squares < 0x1p400; !inRange && (gap != 0 || old != 0) {
		// Take the step again, in a unit in which nothing that counts overflows or underflows.
		root := math.Sqrt(decay) * math.Sqrt(old) * s.unit
		s.unit = max(root, math.Abs(gap), smallestNormal64)
		s.perUnit = 1 / s.unit
		root, scaled = root*s.perUnit, gap*s.perUnit
		squares = root*root + w.gain*scaled*scaled
		s.squares = decaying{value: squares}
	}
	if s.previous = x; math.Abs(gap) < stallingGap {
		s.gap = decaying{}
	}
	return math.Sqrt(squares) * w.factor * s.unit
}
