package lanczos

import "math"

// Orient gives the factor that scales a singular vector u to Σ|u| = 1 with Σu > 0.
// Where Σu is 0 to within rounding, it makes the first entry that is not negligible positive.
func Orient(u []float64) float64 {
	const negligible = 1e-9
	net, gross := sums(u)
	for i := 0; i < len(u) && math.Abs(net) <= negligible*gross; i++ {
		net = u[i]
	}
	return math.Copysign(1/gross, net)
}

// SignInDoubt reports whether an error that Float32Tolerance allows in u could change the sign that Orient gives it.
func SignInDoubt(u []float64) bool {
	net, gross := sums(u)
	return math.Abs(net) < 1e-5*gross
}

func sums(u []float64) (net, gross float64) {
	for _, v := range u {
		net += v
		gross += math.Abs(v)
	}
	return net, gross
}

// Settled reports whether u = X·x and y = Xᵀ·u, for an x near the top vector v, are as good as those of v itself:
// no channel of y strays from v, and the sign of Σu is beyond doubt.
func Settled(u, y, v []float64) bool {
	var along, squares float64
	for c, x := range y {
		along, squares = along+float64(x*v[c]), squares+float64(v[c]*v[c])
	}
	lambda := along / squares
	allowed := 1e-6 * lambda * math.Sqrt(squares/float64(len(v))) // of a typical channel
	for c, x := range y {
		if !(math.Abs(x-float64(lambda*v[c])) <= allowed) {
			return false
		}
	}
	net, gross := sums(u)
	return math.Abs(net) > 1e-3*gross
}
