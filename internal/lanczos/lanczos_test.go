package lanczos

import (
	"math"
	"testing"
)

func TestTopOnCrowdedSpectra(t *testing.T) {
	// Each gives the eigenvalues after the first, which is 1, as at goes from 0 to 1.
	for name, eigenvalue := range map[string]func(at float64) float64{
		"far below":    func(at float64) float64 { return at / 1000 },
		"even":         func(at float64) float64 { return (1 - 2e-6) * (1 - at) },
		"dense at top": func(at float64) float64 { return (1 - 2e-6) * (1 - at*at) },
		"geometric":    func(at float64) float64 { return 1 - 2e-6*math.Pow(5e5, at) },
	} {
		for _, n := range []int{1, 2, 30, 200} {
			diagonal, v, trace := make([]float64, n), make([]float64, n), 1.0
			diagonal[0] = 1
			for i := 1; i < n; i++ {
				diagonal[i] = eigenvalue(float64(i-1) / float64(n))
				trace += diagonal[i]
			}
			Top(v, Float32Tolerance, trace, func(y, x []float64) {
				for i := range y {
					y[i] = diagonal[i] * x[i]
				}
			})
			if stray := math.Sqrt(dot(v[1:], v[1:]) / dot(v, v)); !(stray <= 1e-5) {
				t.Errorf("%s, %d rows: the vector is off by %g", name, n, stray)
			}
		}
	}
}
