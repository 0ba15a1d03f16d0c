package loop

// Peaks is the argument of the folds that find the greatest or the least value by comparing floats.
type Peaks struct {
	Block
	PeakPlanes
}

// PeakPlanes hold the extreme value, and what comparing floats cannot tell of it.
type PeakPlanes struct {
	Peak  *Plane[float32]
	Check *Plane[float32] // a sum, which is NaN if any value is
	Signs *Plane[uint32]  // the bits that all values have, or for the least value any
}

// PeakResult is the argument of the loops that finish Peaks.
type PeakResult struct {
	Results
	PeakPlanes
	Floor  float32         // the least result
	Weight *Plane[float64] // or nil; an output that weighs 0 has seen only a filler, and gets 0
}

// Ranges is the argument of the fold that finds both extremes by comparing bits, which is exact for NaN and the signed zeros.
type Ranges struct {
	Block
	RangePlanes
}

// RangePlanes hold the extremes of the values' bits.
type RangePlanes struct {
	SignedMax                *Plane[int32]
	UnsignedMin, UnsignedMax *Plane[uint32]
}

// RangeEnd is the argument of the loop that picks an extreme from Ranges.
type RangeEnd struct {
	Results
	RangePlanes
	Floor float32
	Least bool // rather than the greatest
}
