package oracle

import (
	"math"
	"slices"
)

// A Track is one series that a smoother is fitted to.
type Track struct {
	Holt Holt // whose coefficients are ignored
	X    []float64
	Kept []bool
}

// Fit expects the mean squared error of the coefficients α, β, γ and φ that a call gives as its second output,
// and that no point of a coarse grid does better. If there is nothing to fit, it expects NaN.
//
// Where the tracks have no state, the call's third output has the level, the trend and the season that it estimated for each,
// and the grid starts flat at the first kept value.
func (a Arithmetic) Fit(tracks []Track, damped bool) Expectation {
	if !slices.ContainsFunc(tracks, Track.saysMoreThanItsStart) {
		return Exactly(nan)
	}
	least, phi := inf, 1.0
	if damped {
		phi = 0.9
	}
	for _, alpha := range []float64{0.1, 0.5, 0.9} {
		for _, beta := range []float64{0.05, 0.5} {
			mean, _ := a.meanSquaredError(tracks, []float64{alpha, beta, 0.3 * (1 - alpha), phi}, nil)
			least = min(least, mean)
		}
	}
	return Expectation{Want: least, distance: func(got float64, all [][]float64) float64 {
		own, largest := a.meanSquaredError(tracks, all[1], all[2])
		// The model may have been rounded to float32, which moves each prediction by a little of its size.
		scale := math.Sqrt(own)*largest + 1e-6*largest*largest + Floor
		return max(math.Abs(got-own), got-least) / scale
	}}
}

// saysMoreThanItsStart reports whether a track has more kept steps than its start has unknowns.
func (t Track) saysMoreThanItsStart() bool {
	steps, entries := 0, map[int]bool{}
	for i, kept := range t.Kept {
		if kept {
			steps, entries[i%max(t.Holt.Period, 1)] = steps+1, true
		}
	}
	if t.Holt.Started {
		return steps > 0
	}
	return steps > 1+len(entries)
}

// meanSquaredError also gives the largest value, start or prediction that it met. starts is for tracks that have no state, and may be nil.
func (a Arithmetic) meanSquaredError(tracks []Track, coefficients, starts []float64) (mean, largest float64) {
	var squares, n float64
	for lane, t := range tracks {
		h := t.Holt
		h.Alpha, h.Beta, h.Gamma, h.Phi = coefficients[0], coefficients[1], coefficients[2], coefficients[3]
		switch {
		case h.Started:
		case starts == nil:
			h.Level, h.Trend, h.Season = t.X[max(slices.Index(t.Kept, true), 0)], 0, nil
		default:
			start := starts[lane*(2+h.Period):][:2+h.Period]
			h.Level, h.Trend, h.Season = start[0], start[1], start[2:]
		}
		h.Started = true
		largest = max(largest, math.Abs(h.Level), math.Abs(h.Trend)) // which can cancel in a prediction
		for i, step := range a.holtSteps(h, t.X, t.Kept) {
			if t.Kept[i] {
				miss := t.X[i] - step.prediction.float()
				squares, n, largest = squares+miss*miss, n+1, max(largest, math.Abs(t.X[i]), step.prediction.abs())
			}
		}
	}
	return squares / n, largest
}
