package loop

// Exchange is the argument of the loop of that name.
type Exchange struct {
	X, Y *float32
	N    int
}
