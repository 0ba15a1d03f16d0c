package loop

// Gram is the arguments of wavg.Gram and wavg.RoughGram.
type Gram struct {
	X    *float32
	Dim  int
	Rows []int // which rows of X take part

	V, Y  *float64 // Dim each
	Along *float64 // receives x·V for each of Rows

	RoughV, RoughY, RoughAlong *float32 // the same for wavg.RoughGram
}
