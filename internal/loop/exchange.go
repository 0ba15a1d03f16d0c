package loop

// Exchange is the argument of wavg.Exchange.
type Exchange struct {
	X, Y *float32
	N    int
}
