package loop

// Exchange is the arguments of wavg.Exchange.
type Exchange struct {
	X, Y *float32
	N    int
}
