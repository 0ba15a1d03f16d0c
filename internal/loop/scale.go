package loop

// Scale is the argument of the loop of that name. Dst may be X.
type Scale struct {
	Dst, X *float32
	N      int
	Factor float32
}
