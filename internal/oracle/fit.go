package oracle

import "math"

// A Track is one series that a smoother is fitted to.
type Track struct {
	Holt Holt // whose coefficients are ignored
	X    []float64
	Kept []bool
}

// Fit expects the mean squared error of the coefficients α, β, γ and φ that a call gives as its second output,
// and that no point of a coarse grid does better. If nothing counts, it expects NaN.
func (a Arithmetic) Fit(tracks []Track, damped bool) Expectation {
	least := inf
	for _, alpha := range []float64{0.1, 0.5, 0.9} {
		for _, beta := range []float64{0.05, 0.5} {
			phi := 1.0
			if damped {
				phi = 0.9
			}
			mean, _ := a.meanSquaredError(tracks, []float64{alpha, beta, 0.3 * (1 - alpha), phi})
			least = min(least, mean)
		}
	}
	if math.IsNaN(least) {
		return Exactly(nan)
	}
	return Expectation{Want: least, distance: func(got float64, all [][]float64) float64 {
		own, largest := a.meanSquaredError(tracks, all[1])
		// The coefficients may have been rounded to float32, which moves each prediction by a little of its size.
		scale := math.Sqrt(own)*largest + 1e-6*largest*largest + Floor
		return max(math.Abs(got-own), got-least) / scale
	}}
}

// meanSquaredError also gives the largest value that it met.
func (a Arithmetic) meanSquaredError(tracks []Track, coefficients []float64) (mean, largest float64) {
	var squares, n float64
	for _, t := range tracks {
		h, unscored := t.Holt, 0
		if h.Alpha, h.Beta, h.Gamma, h.Phi = coefficients[0], coefficients[1], coefficients[2], coefficients[3]; !h.Started {
			unscored = 2
		}
		for i, step := range a.holtSteps(h, t.X, t.Kept) {
			if !t.Kept[i] {
				continue
			}
			if largest, unscored = max(largest, math.Abs(t.X[i]), step.prediction.abs()), unscored-1; unscored < 0 {
				miss := t.X[i] - step.prediction.float()
				squares, n = squares+miss*miss, n+1
			}
		}
	}
	return squares / n, largest
}
