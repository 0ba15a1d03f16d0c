package f64

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/unbounded"
)

var moments = fold{
	planes: []loop.Reduction64{loop.Sum, loop.Offsets, loop.Squared},
	run:    func(k *block) { wavg.On(k.path).Moments64(k.ofValues()) },
}

// meanAndSpread sets the results to the means, and the secondResults to the variances or their roots.
func (t *tile[F]) meanAndSpread() {
	rescaled, spreads, roots := t.findMoments(), t.secondResults[:t.outputs()], t.formula.Kind == MeanStdDev
	for i := range t.runs {
		bessel := t.weights[i].Bessel(t.formula.Correction)
		for o := i * t.width; o < (i+1)*t.width; o++ {
			switch variance := spreads[o] * bessel; {
			case !roots:
				spreads[o] = variance
			case variance > math.MaxFloat64: // its root may still be in range
				spreads[o] = math.Sqrt(spreads[o]) * math.Sqrt(bessel)
			default:
				spreads[o] = math.Sqrt(variance)
			}
		}
	}
	for o := 0; rescaled && o < len(spreads); o++ {
		scale := t.given.Scale[o]
		if t.results[o], spreads[o] = t.results[o]/scale, spreads[o]/scale; !roots {
			spreads[o] /= scale
		}
	}
	if t.formula.Side != nil && slices.Contains(t.faint[:len(t.runs)], true) {
		t.mendSpreads()
	}
}

// mendSpreads works out anew the outputs in which a weight that has underflowed could show.
func (t *tile[F]) mendSpreads() {
	t.fold(&valueRange, asGiven)
	for o, spread := range t.secondResults[:t.outputs()] {
		lo, hi := t.rangeOf(o)
		weights, largest := t.weights[o/t.width], max(-lo, hi)
		ordinary := largest < 0x1p100 && weights.Bessel(t.formula.Correction) < 0x1p100 && (spread > 0x1p-300 || lo == hi)
		if !t.faint[o/t.width] || ordinary || !arith.IsFinite(largest) || !(weights.Total > 0) {
			continue
		}
		x, w := t.channelOf(o)
		variance := unbounded.Variance(x, w, t.formula.Correction)
		if t.formula.Kind == MeanStdDev {
			variance = variance.Sqrt()
		}
		t.results[o], t.secondResults[o] = unbounded.Mean(x, w), variance.Float()
	}
}

// findMoments sets the tile's weights, and the results, the plane Rest and the secondResults to the fields of a running.Moment.
// Those are of the values times their Scale, and it reports whether one of these is not 1.
//
// It measures each channel from its first value, so that a large mean takes no digits from the spread.
// That one pass is enough, unless the value lies far out or the squares leave the range.
func (t *tile[F]) findMoments() (rescaled bool) {
	const mostPasses = 6 // a centre is moved at most twice before the one change of scale, and twice after it
	t.sumUpWeights()
	totals := &t.partial[loop.Total]
	for i := range t.runs {
		totals[i] = t.weights[i].Total
	}
	t.toOutputs(totals)
	t.centreOnFirstValues()
	fill(t.given.Scale[:t.outputs()], 1)
	hasRange := false
	for pass, again := 0, true; again && pass < mostPasses; pass++ {
		if again = false; !t.foldMoments() {
			break
		}
		for o, fault := range t.faults[:t.outputs()] {
			switch {
			case !(totals[o] > 0):
				t.setMoment(o, totals[o], totals[o]) // zeros, or NaNs
			case fault == loop.OffCentre:
				t.given.Centre[o], again = t.results[o], true
			case fault == loop.OutOfRange:
				if !hasRange {
					t.fold(&valueRange, t.givenWeights())
					hasRange = true
				}
				if t.rescale(o) {
					again, rescaled = true, true
				}
			}
		}
	}
	return rescaled
}

func (t *tile[F]) centreOnFirstValues() {
	r := &t.reader
	r.load(t, 0, true)
	for i := range t.runs {
		switch first, n := r.rowsOfItem(i); {
		case n == 0:
		case t.width == 1:
			t.given.Centre[i] = r.x.X[first*r.x.Stride]
		default:
			copy(t.given.Centre[i*t.width:][:t.width], r.x.X[first*r.x.Stride:])
		}
	}
}

// foldMoments makes one pass, and reports whether an output has a fault.
func (t *tile[F]) foldMoments() bool {
	t.fold(&moments, t.givenWeights())
	var args loop.Spreads64
	args.Means, args.Rests, args.Variances, args.Faults = &t.results, &t.partial[loop.Rest], &t.secondResults, &t.faults
	args.Centres, args.Partial, args.N = &t.given.Centre, &t.partial, t.outputs()
	wavg.On(t.path).Spreads64(&args)
	return args.Rare
}

func (t *tile[F]) setMoment(o int, mean, variance float64) {
	t.results[o], t.partial[loop.Rest][o], t.secondResults[o] = mean, 0, variance
}

// rescale looks at the range of an output whose squares were out of range. It either finishes the output,
// or chooses a scale for it and reports that another pass is needed.
func (t *tile[F]) rescale(o int) (again bool) {
	lo, hi := t.rangeOf(o)
	switch scale := scaleTo(max(-lo, hi), 200); {
	case !arith.IsFinite(lo) || !arith.IsFinite(hi):
		t.setMoment(o, lo+hi, math.NaN())
	case lo == hi:
		t.setMoment(o, lo, 0)
	case scale != t.given.Scale[o]:
		t.given.Scale[o], t.given.Centre[o] = scale, lo*scale
		return true
	}
	return false
}
