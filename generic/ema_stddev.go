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
	for it.next() {
		w := emaWeights{decay: decay, correction: correction, debiased: start == Debiased}
		emaStdDev(it, it.span(dst, it.dim), it.span(stdDev, it.dim), &emaSchedule{decay: decay, start: start}, &w)
	}
	b.checked().ClearGaps(dst, b.Dim)
	b.checked().ClearGaps(stdDev, b.Dim)
	return dst
}

func emaStdDev[F Float](it *item[F], means, deviations []F, schedule *emaSchedule, w *emaWeights) {
	averages, spreads := it.averages(nil), sized[emaSpread](&it.room, forTotals, it.dim)
	for lo := 0; lo < it.n; lo += blockLen {
		steps := it.emaSteps(schedule, lo)
		x, rows := it.block(lo, 0, it.dim)
		y, _ := it.outputs(means, lo)
		z, outputs := it.outputs(deviations, lo)
		if schedule.steady && w.settled && steps[0].ordinary {
			for c := range spreads {
				followChannel(&averages[c], &spreads[c], y[c:], z[c:], x[c:], outputs, rows, &steps[0], w)
			}
			continue
		}
		for k, row := range rows {
			w.advance()
			for c, x := range x[row:][:it.dim] {
				quarter := float64(x) / 4 // whose differences cannot overflow
				if lo+k == 0 || w.decay == 0 {
					spreads[c] = emaSpread{previous: quarter, unit: 1, perUnit: 1}
				}
				z[outputs[k]+c] = F(spreads[c].add(quarter, w) * 4)
			}
		}
		it.smooth(means, averages, lo, steps)
	}
	it.repeatOutputs(means, nil)
	it.repeatOutputs(deviations, nil)
}

// followChannel takes one channel through a block of steps that are all alike. y gets the averages, and z the deviations.
func followChannel[F Float](a *decaying, s *emaSpread, y, z, x []F, outputs, rows []int, step *step, w *emaWeights) {
	outputs, z = outputs[:len(rows)], z[:len(y)]
	keep, rate, before, gain, factor := step.keep, step.rate, w.before, w.gain, 4*w.factor
	for k := 0; k < len(rows); k++ {
		average, previous, gap, squares := a.value, s.previous, s.gap.value, s.squares.value
		for ; uint(k) < uint(len(rows)); k++ {
			x, at := float64(x[rows[k]]), outputs[k]
			nextGap := keep*gap + before*(x/4-previous)
			scaled := nextGap * s.perUnit
			nextSquares := keep*squares + gain*scaled*scaled
			if !(0x1p-400 < nextSquares && nextSquares < 0x1p400) {
				break
			}
			average, previous, gap, squares = mix[F](keep, average, rate, x), x/4, nextGap, nextSquares
			y[at], z[at] = F(average), F(math.Sqrt(squares)*factor*s.unit)
		}
		if a.value, s.previous, s.gap.value, s.squares.value = average, previous, gap, squares; k < len(rows) {
			x := float64(x[rows[k]])
			*a = step.take(*a, x)
			y[outputs[k]], z[outputs[k]] = F(a.value), F(s.add(x/4, w)*4)
		}
	}
	if a.value = faded(a.value); math.Abs(s.gap.value) < stallingGap {
		s.gap = decaying{}
	}
}

// stallingGap is the size below which a gap would decay no further.
const stallingGap = 0x1p-1066

// emaWeights are what a step shares among all channels. With rate = 1−decay, it takes the total weight from before to after.
type emaWeights struct {
	decay, correction float64
	debiased          bool

	seen    decaying // 1−decayᵗ
	settled bool     // that has stopped growing, and so the rest stay as they are
	before  float64
	gain    float64 // rate/(before·after)
	factor  float64 // √(decay/the variance's divisor), or NaN if that is not positive
}

func (w *emaWeights) advance() {
	if w.settled {
		return
	}
	rate, earlier := 1-w.decay, w.seen.value
	w.seen = w.seen.plus(w.decay, rate, rate)
	seen := w.seen.value
	before, after, pairs := 1.0, 1.0, earlier*(2-earlier)
	if w.debiased {
		before, after, pairs = max(earlier, rate), seen, earlier // the first gap is 0, whatever its weight
	}
	// Σw − correction·Σw²/Σw, in a form that does not cancel at a correction of 1.
	divisor := (1-w.correction)*after + w.correction*pairs*(2*w.decay/(1+w.decay))
	w.before, w.gain, w.factor, w.settled = before, rate/(before*after), math.NaN(), seen == earlier && seen > 1-0x1p-40
	if divisor > 0 {
		w.factor = math.Sqrt(w.decay / divisor)
	}
}

// An emaSpread follows one channel. It works from the changes of x and never from its average,
// so a large average costs no digits, and a flat stretch adds nothing but zeros.
type emaSpread struct {
	previous      float64
	gap           decaying // before·(x − the average before x)
	squares       decaying // Σw(x − the average)²/decay, in squared units
	unit, perUnit float64
}

// add takes in the next value, and returns the standard deviation.
func (s *emaSpread) add(x float64, w *emaWeights) float64 {
	s.gap = s.gap.plus(w.decay, 1-w.decay, w.before*(x-s.previous+0*x)) // NaN for an infinity
	gap, old, scaled := s.gap.value, s.squares.value, s.gap.value*s.perUnit
	s.squares = s.squares.plus(w.decay, 1-w.decay, w.gain*scaled*scaled)
	squares := s.squares.value
	if inRange := 0x1p-400 < squares && squares < 0x1p400; !inRange && (gap != 0 || old != 0) {
		// Take the step again, in a unit in which nothing that counts overflows or underflows.
		root := math.Sqrt(w.decay) * math.Sqrt(old) * s.unit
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
