package lanczos

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTopOnCrowdedSpectra(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Each gives the eigenvalues after the first, which is 1, as at goes from 0 to 1.
	for name, eigenvalue := range map[string]func(at float64) float64{
		"far below":    func(at float64) float64 { return at / 1000 },
		"hidden twin":  func(at float64) float64 { return max(1-2e-6-1e3*at, at/20) },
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
			product := func(noise float64) func(y, x []float64) {
				return func(y, x []float64) {
					for i := range y {
						y[i] = diagonal[i]*x[i] + noise*random.NormFloat64()/math.Sqrt(float64(n))
					}
				}
			}
			for _, estimate := range []func(y, x []float64){nil, product(estimateError)} {
				Top(v, Float32Tolerance, Matrix{product(0), estimate, Mix, trace})
				if stray := math.Sqrt(dot(v[1:], v[1:]) / dot(v, v)); !(stray <= 1e-5) {
					t.Errorf("%s, %d rows, estimates %t: the vector is off by %g", name, n, estimate != nil, stray)
				}
			}
		}
	}
}
