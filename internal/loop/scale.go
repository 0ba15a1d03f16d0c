package loop

// Scale is the arguments of wavg.Scale. Dst may be X.
type Scale struct {
	Dst, X *float32
	N      int
	Factor float32
}
