package loop

// Gram is the arguments of wavg.Gram and of the three loops of wavg.RoughGram.
type Gram struct {
	X    *float32
	Dim  int
	Rows []int // which rows of X take part

	V, Y  *float64 // Dim each
	Along *float64 // receives x·V for each of Rows

	RoughV, RoughY, RoughAlong *float32 // the same for wavg.RoughGram
}

// Mix is the arguments of wavg.Mix. Any two of the vectors may be the same.
type Mix struct {
	Y, X, Z *float64
	N       int
	A, B    float64
	Dot     float64 // receives Y·Z
}
