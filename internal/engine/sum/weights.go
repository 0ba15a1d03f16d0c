package sum

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// A scale holds what the weights of a run need to know of the rest of its item.
type scale struct {
	factor float32 // a power of two that multiplies every weight
	top    float32 // the greatest score so far
	rank   int     // how many positions were kept before

	continues bool // the runs are segments of one item
}

// lowest is the top of no scores. Beside it, a score of −Inf has no weight.
const lowest = -math.MaxFloat32

// weigh gives some runs their weights and divisors, when each is a whole item. gathered is as for derive.
func (f *Formula) weigh(path isa.Path, runs []run, weights []float32, gathered bool) {
	if f.Weighting != Uniform {
		f.derive(path, runs, weights, gathered, &scale{factor: 1, top: lowest})
	}
	if f.Weighting == Uniform || f.Undivided {
		for i := range runs {
			runs[i].SumDivisor = f.countDivisor(runs[i].Len)
		}
		return
	}
	for runs = f.divideByTotals(runs); len(runs) > 0; runs = f.divideByTotals(runs[1:]) {
		runs[0].SumDivisor = divisorOf(f.rescale(path, &runs[0], weights))
	}
}

// divideByTotals makes each run's total its divisor, and returns the runs from the first whose total is not ordinary.
func (f *Formula) divideByTotals(runs []run) []run {
	for i := range runs {
		r := &runs[i]
		if !(lightest*loop.SumSegment <= r.Total && r.Total <= heaviest) || f.Weighting == ByWeights && cancels(r.Total, magnitude(r), 0) {
			return runs[i:]
		}
		r.SumDivisor = divisorOf(r.Total)
	}
	return nil
}

func divisorOf(total float64) loop.SumDivisor {
	return loop.SumDivisor{Divisor: float32(total), Reciprocal: 1 / float32(total)}
}

// countDivisor divides the sum of n rows that have no weights.
func (f *Formula) countDivisor(n int32) loop.SumDivisor {
	if f.Undivided {
		n = 1
	}
	return counts[n]
}

var counts = func() (counts [loop.SumSegment + 1]loop.SumDivisor) {
	for n := range counts {
		counts[n] = divisorOf(float64(max(n, 1)))
	}
	return counts
}()

// derive fills the slots of some runs with their weights, and sets the Total of each. With gathered, the slots hold their part of Side.
func (f *Formula) derive(path isa.Path, runs []run, weights []float32, gathered bool, s *scale) {
	side := unsafe.SliceData(f.Side)
	if gathered {
		side = nil
	}
	switch f.Weighting {
	case Uniform:
		for i := range runs {
			runs[i].Total = float64(runs[i].Len)
		}
	case ByWeights:
		copyWeights(path, runs, weights, side, s.factor, 0)
	case ByRank:
		for i := range runs {
			rank(path, &runs[i], weights, s.rank)
			if s.continues {
				s.rank += int(runs[i].Len)
			}
		}
	case ByScores:
		var args loop.SumScores
		args.Runs, args.Side, args.Weights, args.Top, args.Factor = runs, side, &weights[0], s.top, s.factor
		setTemperature(&args.SumTemperature, f.Temperature)
		wavg.On(path).SumScores(&args)
	}
}

// gatherSide copies the weights or scores of a group with holes to their slots, and reports whether it has.
func (w *worker) gatherSide(g group) bool {
	if !g.listed || w.Side == nil {
		return false
	}
	for slot, position := range w.rows[:g.slots] {
		w.weights[slot] = w.Side[position]
	}
	return true
}

// copyWeights sets the weights of some runs to factor×w + offset. Adding the offset turns −0 into +0, which skips its row.
func copyWeights(path isa.Path, runs []run, weights []float32, side *float32, factor, offset float32) {
	var args loop.SumWeights
	args.Runs, args.Side, args.Weights, args.Factor, args.Offset = runs, side, &weights[0], factor, offset
	wavg.On(path).SumWeights(&args)
}

// rank numbers the rows of a run, after so many others.
func rank(path isa.Path, r *run, weights []float32, before int) {
	n := int(r.Len)
	copy(weights[r.Slot:], ranks[:n])
	if r.Total = float64(n * (n + 1) / 2); before > 0 {
		copyWeights(path, unsafe.Slice(r, 1), weights, nil, 1, float32(before))
	}
}

var ranks = func() (ranks [loop.SumSegment]float32) {
	for i := range ranks {
		ranks[i] = float32(i + 1)
	}
	return ranks
}()

// magnitude is at least Σ|w| of a run whose weights are given.
func magnitude(r *run) float64 { return float64(r.Largest) * loop.SumSegment }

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
func (f *Formula) rescale(path isa.Path, r *run, weights []float32) (divisor float64) {
	own, total := weights[r.Slot:][:r.Len], r.Total
	if f.Weighting == ByWeights && cancels(total, magnitude(r), 0) {
		var sum exact.Total
		sum.Add(own)
		total = sum.Float64()
	}
	factor := factorFor(total, len(own))
	if factor > 1 {
		copyWeights(path, unsafe.Slice(r, 1), weights, nil, factor, 0)
	} else if factor != 1 {
		clear(own)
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
