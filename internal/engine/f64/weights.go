package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
)

var (
	splitTotals = fold{
		planes: []loop.Reduction64{loop.Total, loop.Rest}, weightsOnly: true,
		run: func(k *block) { wavg.On(k.path).SplitTotals64(k.ofWeights()) },
	}
	weightSums = fold{
		planes: []loop.Reduction64{loop.Ties, loop.Rest, loop.Squared}, weightsOnly: true,
		run: func(k *block) { wavg.On(k.path).WeightSums64(k.ofWeights()) },
	}
)

// hugeTotalExponent is that of the unit in which the plane Rest holds a total that has overflowed.
const hugeTotalExponent = 64

// mendTotals gives each item's Total all its digits back, if given weights have cancelled or overflowed in it.
func (t *tile[F]) mendTotals() {
	const mostCancellation = 16
	totals, gross := &t.partial[loop.Total], &t.partial[loop.Gross]
	sound := func(total, gross float64) bool {
		return gross/mostCancellation <= math.Abs(total) && arith.IsFinite(gross)
	}
	allSound := true
	for i := range t.runs {
		allSound = allSound && sound(totals[i], gross[i])
	}
	if allSound {
		return
	}
	plain, splits, rests := *totals, &t.given.Scale, &t.partial[loop.Rest]
	for i := range t.runs {
		splits[i] = 4 / scaleTo(gross[i], 0)
	}
	t.fold(&splitTotals, asGiven)
	for i, run := range t.runs {
		switch total := totals[i] + rests[i]; {
		case sound(plain[i], gross[i]):
			totals[i] = plain[i]
		case sound(total, splits[i]*0x1p-49*float64(run.Kept)) && arith.IsFinite(total): // each low part is at most 2⁻⁵³ of the split
			totals[i] = total
		default:
			fraction, exponent := t.exactTotal(i)
			totals[i], rests[i] = math.Ldexp(fraction, exponent), math.Ldexp(fraction, exponent-hugeTotalExponent)
		}
	}
}

// exactTotal adds up the weights of one of the tile's items without rounding.
func (t *tile[F]) exactTotal(i int) (fraction float64, exponent int) {
	var total exact.Sum
	for index := range t.blocks() {
		t.reader.load(t, index, false)
		first, n := t.reader.rowsOfItem(i)
		for _, w := range t.reader.side.X[first:][:n] {
			total.Add(w)
		}
	}
	return total.Frexp()
}

// sumUpWeights sets the tile's weights, for a formula that takes none that is negative or not finite.
// An item's WeightScale brings its heaviest to about 2¹⁰⁰, where neither the square of that nor a far lighter one leaves the range.
func (t *tile[F]) sumUpWeights() {
	scales, heaviest := &t.given.WeightScale, &t.given.Centre
	if t.formula.Side == nil {
		for i, run := range t.runs {
			t.weights[i], scales[i] = running.Counting(float64(run.Kept)), 1
		}
		return
	}
	t.fold(&weightRange, asGiven)
	for i := range t.runs {
		lo, hi := t.rangeOf(i)
		if heaviest[i], scales[i] = max(hi, 0), scaleTo(max(hi, 0), 100); lo < 0 || hi > math.MaxFloat64 {
			heaviest[i] = math.NaN()
		}
		t.faint[i] = lo*scales[i] < 0x1p-800
	}
	// With the heaviest kept apart, the sum over pairs does not cancel where one weight dominates.
	t.fold(&weightSums, asGiven)
	for i := range t.runs {
		w, ties := heaviest[i]*scales[i], running.Counting(t.partial[loop.Ties][i])
		rest, squares := t.partial[loop.Rest][i], t.partial[loop.Squared][i]
		heavy := running.Weights{Total: float64(ties.Total * w), Squares: float64(ties.Squares * w * w), Pairs: float64(ties.Pairs * w * w)}
		t.weights[i] = heavy.Merge(running.Weights{Total: rest, Squares: squares, Pairs: float64(rest*rest) - squares})
	}
}
