package loop

// Scale is the argument of the loop of that name. Dst may be X.
type Scale struct {
	Dst, X *float32
	N      int
	Factor float32
}

// Scale64 is Scale for float64.
type Scale64 struct {
	Dst, X []float64
	Factor float64
}
