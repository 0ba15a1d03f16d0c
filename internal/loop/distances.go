package loop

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
