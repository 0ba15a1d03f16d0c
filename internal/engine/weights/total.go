package weights

import "math"

// Cancels reports whether a float64 sum of float32 weights may have too few good bits to divide by. net is Σw, and gross is Σ|w|.
// A sum that passes has 25, even if it took 2¹⁶ additions one after another. One that is NaN or infinite does not pass.
func Cancels(net, gross float64) bool {
	return !(math.Abs(net) >= 0x1p-12*gross && gross <= math.MaxFloat64)
}
