package loop

// UnitPrecision is the weight of a variance of 1. That of the greatest variance is then not subnormal.
const UnitPrecision = 0x1p14

// InverseVariances is the argument of the loop that gives each position a weight for its variance.
type InverseVariances struct {
	InverseWeights
	Variances *float32
}

// InverseWeights is the output of the loops that weigh positions by the inverse of something.
type InverseWeights struct {
	Weights *float32 // with room for whole groups of 16
	N       int
	Gated   bool // Weights starts with 0 for each masked position, which it keeps, and 1 for the others
	Rare    bool // set if a weight is +Inf, for a variance of 0, or NaN, for any other out of the ordinary range
}

// RowDistances is the argument of the loop that measures each row from its first value.
type RowDistances struct {
	X             *float32
	Rows, Dim     int
	Sums, Squares *float64 // one for each row
}

// ColumnDistances is RowDistances with channel c of row r at X[c×Stride + r], and room there for whole vectors.
type ColumnDistances struct {
	RowDistances
	Stride int
}

// RowPrecisions is the argument of the loop that gives each row a weight for its spread.
type RowPrecisions struct {
	InverseWeights
	Sums, Squares *float64 // from RowDistances, with room for whole groups of 16
	InverseDim    float64
}
