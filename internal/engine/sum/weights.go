package sum

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/loop"
)

// A scale holds what the weights of a run need to know of the rest of its item.
type scale struct {
	factor float32 // a power of two that multiplies every weight
	top    float32 // the greatest score so far
	rank   int     // how many positions were kept before
}

// lowest is the top of no scores. Beside it, a score of −Inf has no weight.
const lowest = -math.MaxFloat32

// weigh gives the runs of a group their weights and divisors, when each is a whole item.
func (w *worker) weigh(g group) {
	runs := w.runs[:g.runs]
	if w.weighting == Uniform {
		most := int32(loop.SumSegment)
		if w.undivided {
			most = 1
		}
		for i := range runs {
			runs[i].SumDivisor = counts[min(runs[i].Len, most)]
		}
		return
	}
	for i := range runs {
		r, s := &runs[i], scale{factor: 1, top: lowest}
		total, magnitude := w.derive(r, g.listed, &s)
		if w.undivided {
			total = 1
		} else if size := math.Abs(total); !(lightest*loop.SumSegment <= size && size <= heaviest) || cancels(total, magnitude, 0) {
			total = w.rescale(r, total, magnitude)
		}
		r.Divisor, r.Reciprocal = float32(total), 1/float32(total)
	}
}

// counts divide the sum of so many rows.
var counts = func() (counts [loop.SumSegment + 1]loop.SumDivisor) {
	for n := range counts {
		counts[n] = loop.SumDivisor{Divisor: float32(max(n, 1)), Reciprocal: 1 / float32(max(n, 1))}
	}
	return counts
}()

// derive fills in the weights of a run, and returns Σw and Σ|w|. A NaN score makes both NaN.
func (w *worker) derive(r *run, listed bool, s *scale) (total, magnitude float64) {
	if r.Len == 0 || w.weighting == Uniform {
		return float64(r.Len), float64(r.Len)
	}
	weights := w.weights[r.Slot:][:r.Len]
	switch w.weighting {
	case ByWeights:
		return w.copyWeights(weights, w.sideOf(r, listed), s.factor, 0)
	case ByRank:
		s.rank += len(weights)
		return w.copyWeights(weights, ranks[:len(weights)], 1, float32(s.rank-len(weights)))
	}
	var args loop.SumScores
	args.Dst, args.Scores, args.Len = &weights[0], &w.sideOf(r, listed)[0], len(weights)
	args.Top, args.Factor, args.Temperature = s.top, s.factor, &w.temperature
	if wavg.SumScores(w.path, &args); args.Top != args.Top {
		return math.NaN(), math.NaN()
	}
	return args.Total, args.Total
}

var ranks = func() (ranks [loop.SumSegment]float32) {
	for i := range ranks {
		ranks[i] = float32(i + 1)
	}
	return ranks
}()

// sideOf gives the weights or scores of a run's positions. Where it has to gather them, it does so in the run's slots.
func (w *worker) sideOf(r *run, listed bool) []float32 {
	if !listed {
		return w.side[r.First:][:r.Len]
	}
	gathered := w.weights[r.Slot:][:r.Len]
	for i, position := range w.rows[r.Slot:][:r.Len] {
		gathered[i] = w.side[position]
	}
	return gathered
}

// copyWeights sets dst to factor×w + offset, and returns the sum of that and of its magnitudes. Adding the offset turns −0 into +0, which skips its row.
func (w *worker) copyWeights(dst, weights []float32, factor, offset float32) (total, magnitude float64) {
	if len(dst) > 8 {
		var args loop.SumWeights
		args.Dst, args.Weights, args.Len, args.Factor, args.Offset = &dst[0], &weights[0], len(dst), factor, offset
		wavg.SumWeights(w.path, &args)
		return args.Total, args.Magnitude
	}
	for i, weight := range weights[:len(dst)] {
		weight = float32(weight*factor) + offset
		dst[i], total, magnitude = weight, total+float64(weight), magnitude+math.Abs(float64(weight))
	}
	return total, magnitude
}

// A product that underflows loses up to 2⁻¹⁵⁰, or 127 times that with int8. Under a divisor of lightest for each position,
// all of them together stay below the least normal float32. Above heaviest, a reciprocal would lose bits.
const lightest, heaviest = 0x1p-16, 0x1p120

// factorFor is the power of two that makes a divisor heavy enough for n positions. It is NaN if float32 cannot serve.
func factorFor(divisor float64, n int) float32 {
	need := lightest * float64(n) / math.Abs(divisor)
	switch {
	case !(need < heaviest && math.Abs(divisor) <= heaviest):
		return float32(math.NaN())
	case need <= 1:
		return 1
	}
	const exponent = 0x7f800000
	return 2 * math.Float32frombits(math.Float32bits(float32(need))&exponent)
}

// rescale returns the divisor of a run whose total weight is not ordinary. NaN leaves the run to be settled in float64.
func (w *worker) rescale(r *run, total, magnitude float64) (divisor float64) {
	weights := w.weights[r.Slot:][:r.Len]
	if cancels(total, magnitude, 0) {
		var sum exact.Total
		sum.Add(weights)
		total = sum.Float64()
	}
	factor := factorFor(total, len(weights))
	if factor > 1 {
		w.copyWeights(weights, weights, factor, 0)
	} else if factor != 1 {
		clear(weights)
	}
	if total == 0 {
		return 1
	}
	return total * float64(factor)
}

// cancels reports whether a float64 total of so many runs may have fewer than 25 good bits.
func cancels(total, magnitude float64, runs int) bool {
	return math.Abs(total) < magnitude*(float64(runs)+16)*0x1p-28
}

// setTemperature splits up log₂e/T. At the least rate every weight is 1, and at the greatest any gap is too wide.
// Weights under 2⁻⁶⁰ are dropped: they are far below the bound, and their products would be subnormal, which is slow.
func setTemperature(t *loop.SumTemperature, temperature float64) {
	rate := math.Log2E / math.Abs(temperature)
	t.Shrink, t.Stretch, t.Floor = 1, 1, float32(math.Inf(-1))
	if rate < 0x1p-60 {
		t.Shrink, rate = 0x1p-60, max(rate*0x1p60, 0x1p-100)
	} else if rate > 0x1p60 {
		t.Stretch, rate = 0x1p100, min(rate*0x1p-100, 0x1p60)
	}
	if temperature == 0 {
		t.Floor = -t.Floor
	}
	t.Scale = float32(rate)
	t.ScaleRest, t.Least = float32(rate-float64(t.Scale)), -60/t.Scale
}
