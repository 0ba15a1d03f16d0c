package lanczos

import "math"

// Orient gives the factor that scales a singular vector u to Σ|u| = 1 with Σu > 0.
// Where Σu is 0 to within rounding, it makes the first entry that is not negligible positive.
func Orient(u []float64) float64 {
	const negligible = 1e-9
	var net, gross float64
	for _, v := range u {
		net += v
		gross += math.Abs(v)
	}
	for i := 0; i < len(u) && math.Abs(net) <= negligible*gross; i++ {
		net = u[i]
	}
	return math.Copysign(1/gross, net)
}
