package loop

// Deviations is the arguments of wavg.Deviations.
type Deviations struct {
	X             *float32
	Rows, Dim     int
	Origins       *float32 // the first row's; the others follow Dim apart
	Sums, Squares *float64 // one for each row
}
