package loop

// Gram is the argument of Gram and of RoughGram.
type Gram struct {
	X           *float32
	Dim, Stride int   // the length of a row, and how far apart rows are
	Rows        []int // which rows of X take part

	V, Y  *float64 // Dim each
	Along *float64 // receives x·V for each of Rows

	RoughV, RoughY, RoughAlong *float32 // the same for RoughGram

	// These let a row come in pieces.
	Continued         bool // Along already holds the products of earlier channels
	SkipDots, SkipSum bool // leave Along, or Y, as it is
}

// Mix is the argument of the loop of that name. Any two of the vectors may be the same.
type Mix struct {
	Y, X, Z *float64
	N       int
	A, B    float64
	Dot     float64 // receives Y·Z
}
