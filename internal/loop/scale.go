package loop

// Scale is the argument of wavg.Scale. Dst may be X.
type Scale struct {
	Dst, X *float32
	N      int
	Factor float32
}
