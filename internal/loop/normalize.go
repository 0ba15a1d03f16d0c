package loop

// The range of a float32 sum of squares in which overflow and underflow have done no harm.
const LeastSquares, MostSquares = 0x1p-90, 0x1p127

// Normalize is the argument of SumSquares and DivideByNorms. Dst may be X.
type Normalize struct {
	Dst, X    *float32
	Rows, Dim int
	Squares   *float32 // one sum for each row, padded to a multiple of 16
	Factors   *float32 // as many; receives 1/√Squares, or 0 where that sum is out of range
	Distant   bool     // X is unlikely to be in cache, so SumSquares prefetches
	Skipped   bool     // set if a row that is not all zeros was copied unchanged, because its sum is out of range
}

// AnyNonzero is the argument of the loop of that name.
type AnyNonzero struct {
	X     []float32
	Found bool
}

// PreciseSums is the argument of the loop of that name. Its rows follow each other.
type PreciseSums struct {
	X, Y      *float32
	Rows, Dim int
	Sums      *[2]float64 // receives x·x and x·y for each row
}

// PreciseMix is the argument of the loop of that name. Its rows follow each other, and Dst may be X or Y.
type PreciseMix struct {
	Dst, X, Y *float32
	Rows, Dim int
	Factors   *[3]float64 // a, b and c for each row
}

// NormalizeColumns is the argument of the loop of that name.
type NormalizeColumns struct {
	X, Dy                *float32 // each channel of all the vectors, with zeros up to a whole register. Dy is nil unless the gradient is wanted.
	Vectors, Dim, Stride int      // Stride is from one channel to the next
	Ordinary             bool     // is set, without Dy, if a sum of squares is in or near the range that float32 takes
}
