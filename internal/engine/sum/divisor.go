package sum

import (
	"math"

	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// A product that underflows loses up to 2⁻¹⁵⁰, or 127 times that with int8. Under a divisor of lightest for each position,
// all those losses together stay below the least normal float32. Above heaviest, a reciprocal would lose bits.
const lightest, heaviest = 0x1p-16, 0x1p120

// weigh gives some runs their weights and divisors, when each is a whole item. positions is as for weights.Fill.
// A run whose total cancels or is out of range gets the divisor NaN, which makes all its results rare.
func (f *Formula) weigh(path isa.Path, room []float32, runs []loop.SumRun, positions []int) {
	if f.Weights.Kind != weights.Uniform {
		weights.Fill(path, room, &f.Weights, runs, positions, nil)
	}
	if f.Weights.Kind == weights.Uniform || f.Undivided {
		divisors := f.countDivisors()
		for i := range runs {
			runs[i].SumDivisor = divisors[runs[i].Len]
		}
		return
	}
	for i := range runs {
		r := &runs[i]
		switch size := math.Abs(r.Total); {
		case size >= lightest*float64(r.Len+1) && size <= heaviest && !weights.Cancels(r.Total, float64(r.Gross)):
			r.SumDivisor = divisorOf(r.Total)
		case r.Gross == 0: // no position has weight
			r.SumDivisor = divisorOf(1)
		default:
			r.SumDivisor = divisorOf(math.NaN())
			clear(room[r.Slot:][:r.Len]) // so that the rows are not read in vain
		}
	}
}

func divisorOf(total float64) loop.SumDivisor {
	return loop.SumDivisor{Divisor: float32(total), Reciprocal: 1 / float32(total)}
}

// divisors has one for each length of run.
type divisors [loop.SumSegment + 1]loop.SumDivisor

// countDivisors are the divisors that depend on nothing but the length of a run: 1 for a sum, or else that length.
func (f *Formula) countDivisors() *divisors {
	if f.Undivided {
		return &ones
	}
	return &counts
}

var counts, ones = func() (counts, ones divisors) {
	for n := range counts {
		counts[n], ones[n] = divisorOf(float64(max(n, 1))), divisorOf(1)
	}
	return counts, ones
}()
