package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/scratch"
)

// EMAStdDev is [EMA], and writes to stdDev, unless nil, the standard deviation under the same weights. See kernels.EMAStdDev.
func EMAStdDev[F Float](dst, stdDev []F, b Batch[F], decay float64, start Start, correction float64) []F {
	dst = check.EMAStdDev("generic.EMAStdDev", dst, stdDev, b.checked(), decay, int(start), correction)
	eachTimeline(stdDev, b.checked(), func(_ int, s timeline[F]) {
		channels := spreadPool.Get(s.dim)
		emaStdDev(s, channels.Values, emaWeights{decay: decay, correction: correction, debiased: start == Debiased})
		spreadPool.Put(channels)
	})
	return EMA(dst, b, decay, start)
}

var spreadPool scratch.Pool[emaSpread]

func emaStdDev[F Float](s timeline[F], channels []emaSpread, w emaWeights) {
	starts := true
	for lo, hi := s.nextKept(0, nil); lo < hi; lo, hi = s.nextKept(hi, nil) {
		for t := lo; t < hi; t++ {
			w.advance()
			y, x := s.channel(0, t, t+1)
			for c := range channels {
				quarter := float64(x[c]) / 4 // whose differences cannot overflow
				if starts {
					channels[c] = emaSpread{previous: quarter, unit: 1, perUnit: 1}
				}
				y[c] = F(channels[c].add(quarter, &w) * 4)
			}
			starts = w.decay == 0
		}
	}
}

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
	if s.previous = x; math.Abs(gap) < 0x1p-1066 { // where it would stall
		s.gap = decaying{}
	}
	return math.Sqrt(squares) * w.factor * s.unit
}
