package loop

// Deviations is the arguments of wavg.Deviations.
type Deviations struct {
	X             *float32
	Rows, Dim     int
	Sums, Squares *float64 // one for each row
}

// Precisions is the arguments of wavg.Precisions.
type Precisions struct {
	Dst, Variances *float32
	N              int
}
