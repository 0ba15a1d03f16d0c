package loop

// Deviations is the arguments of wavg.Deviations.
type Deviations struct {
	X             *float32
	Rows, Dim     int
	Sums, Squares *float64 // one for each row
}

// SpreadWeights is the arguments of wavg.SpreadWeights.
type SpreadWeights struct {
	Weights       *float32 // on entry, 0 for a masked row and 1 for a kept one
	Sums, Squares *float64 // from wavg.Deviations, padded to a multiple of 16
	N             int
	InverseDim    float64
	Rare          bool // set if a weight is NaN, because it would be out of range
}

// Precisions is the arguments of wavg.Precisions.
type Precisions struct {
	Dst, Variances *float32
	N              int
}
