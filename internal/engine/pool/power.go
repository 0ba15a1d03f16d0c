package pool

import "math"

// A power is the exponent of a mean, and the floor that values are raised to first.
type power struct{ p, floor float64 }

// noFloor is below every float32.
var noFloor = math.Inf(-1)
