package f64

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/running"
	"github.com/wavg/wavg/internal/view"
)

var moments = fold{
	planes: []loop.Reduction64{loop.Sum, loop.Offsets, loop.Squared},
	run:    func(k *block) { wavg.On(k.path).Moments64(k.ofValues()) },
}

// meanAndSpread sets the results to the means, and the seconds to the variances or their roots.
func (t *tile[F]) meanAndSpread() {
	t.findMoments()
	for i := range t.runs {
		bessel := t.weights[i].Bessel(t.formula.Correction)
		for o := i * t.width; o < (i+1)*t.width; o++ {
			mean, spread, scale := t.moments[o].Mean, t.moments[o].Variance*bessel, t.given.Scale[o]
			if t.formula.Kind == MeanStdDev {
				spread = math.Sqrt(spread)
			} else if scale != 1 {
				spread /= scale
			}
			if scale != 1 {
				mean, spread = mean/scale, spread/scale
			}
			t.results[o], t.seconds[o] = mean, spread
		}
	}
}

// findMoments sets the tile's weights and moments. It measures each channel from its first value, so that a large mean takes
// no digits from the spread. That one pass is enough, unless the value lies far out or the squares leave the range.
func (t *tile[F]) findMoments() {
	const mostPasses = 6 // a centre is moved at most twice before the one change of scale, and twice after it
	t.sumUpWeights()
	t.centreOnFirstValues()
	view.Fill(t.given.Scale[:t.outputs()], 1)
	hasRange := false
	for pass, again := 0, true; again && pass < mostPasses; pass++ {
		t.fold(&moments, t.givenWeights())
		again = false
		for i := range t.runs {
			total := t.weights[i].Total
			for o := i * t.width; o < (i+1)*t.width; o++ {
				switch centred, inRange := t.finishMoment(o, total); {
				case !(total > 0):
					t.moments[o] = running.Moment{Mean: total, Variance: total} // zeros, or NaNs
				case !inRange:
					if !hasRange {
						t.fold(&valueRange, t.givenWeights())
						hasRange = true
					}
					again = t.rescale(o) || again
				case !centred:
					t.given.Centre[o], again = t.moments[o].Mean, true
				}
			}
		}
	}
}

func (t *tile[F]) centreOnFirstValues() {
	r := &t.reader
	r.load(t, 0, true)
	for i, item := range r.args.Blocks {
		switch {
		case item.Rows == 0:
		case t.width == 1:
			t.given.Centre[i] = r.x.X[item.First*r.x.Stride]
		default:
			copy(t.given.Centre[i*t.width:][:t.width], r.x.X[item.First*r.x.Stride:])
		}
	}
}

// finishMoment sets an output's moment from its sums. It reports whether the centre was within four deviations of the mean,
// so that the variance has lost at most four bits, and whether the squares were well within the range.
func (t *tile[F]) finishMoment(o int, total float64) (centred, inRange bool) {
	centre, offsets, squares := t.given.Centre[o], t.partial[loop.Offsets][o], t.partial[loop.Squared][o]
	offset := offsets / total
	deviations := squares - float64(offsets*offset)
	m := running.Moment{Mean: centre - offset, Variance: deviations / total}
	if math.Abs(offset) <= math.Abs(centre)/2 {
		m.Rest = (centre - m.Mean) - offset
	} else { // the centre may be far larger than the other values
		m.Mean = t.partial[loop.Sum][o] / total
	}
	t.moments[o] = m
	return deviations >= squares/16, 0x1p-750 <= squares && squares <= 0x1p800 && isFinite(m.Mean)
}

// rescale looks at the range of an output whose squares were out of range. It either finishes the output,
// or chooses a scale for it and reports that another pass is needed.
func (t *tile[F]) rescale(o int) (again bool) {
	lo, hi := t.rangeOf(o)
	switch scale := scaleTo(max(-lo, hi), 200); {
	case !isFinite(lo) || !isFinite(hi):
		t.moments[o] = running.Moment{Mean: lo + hi, Variance: math.NaN()}
	case lo == hi:
		t.moments[o] = running.Moment{Mean: lo}
	case scale != t.given.Scale[o]:
		t.given.Scale[o], t.given.Centre[o] = scale, lo*scale
		return true
	}
	return false
}
