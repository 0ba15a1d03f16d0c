package loop

// Gram is the argument of wavg.Gram and of wavg.RoughGram.
type Gram struct {
	X           *float32
	Dim, Stride int   // the length of a row, and how far apart rows are
	Rows        []int // which rows of X take part

	V, Y  *float64 // Dim each
	Along *float64 // receives x·V for each of Rows

	RoughV, RoughY, RoughAlong *float32 // the same for wavg.RoughGram

	// These let a row come in pieces.
	Continued         bool // Along already holds the products of earlier channels
	SkipDots, SkipSum bool // leave Along, or Y, as it is
}

// TwoWidths is the argument of wavg.NarrowFloats and wavg.Carry.
type TwoWidths struct {
	Wide   *float64
	Narrow *float32
	N      int
}

// Mix is the argument of wavg.Mix. Any two of the vectors may be the same.
type Mix struct {
	Y, X, Z *float64
	N       int
	A, B    float64
	Dot     float64 // receives Y·Z
}
