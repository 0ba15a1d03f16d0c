package loop

// Packing is the argument of Compress and Expand. They move eight values at a time by table, or else one step.
type Packing struct {
	Packed, Spread *float32 // the first value of each for Compress, and the last for Expand; Packed may be at or before Spread
	Kept           *uint8   // a bit for each step; the first byte for Compress, and the last for Expand
	Moves          *uint8   // Dim of Move for each value of a byte, in the order in which they are made; nil unless Dim is 1, 2 or 4
	Bytes, Dim     int
}

// A Move is how eight values are compressed or expanded.
type Move struct {
	From  [8]uint8 // the source of each
	Kept  uint8    // how many of them are kept
	Reach uint8    // for Expand: how far before the end of the packed values the sources start
	_     [6]uint8
}

// Padding is the argument of PadRuns.
type Padding struct {
	Dst                  *float32
	Before               *float32 // Dim for each row
	Runs                 *RowRun  // one that has no steps starts where its row ends
	Rows, RowStride, Dim int
}
