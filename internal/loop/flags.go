package loop

import "unsafe"

// Flags is a run of a mask's flags.
type Flags struct {
	First       unsafe.Pointer
	Size        int       // of a flag, in bytes
	Significant [2]uint32 // the low and the high bits that make a flag nonzero
}

// FlagWeights is the argument of the loop that turns flags into weights.
type FlagWeights struct {
	Flags
	Dst     []float32 // a multiple of 16
	Weights *float32  // of the kept positions, or nil for 1
}

// FlagLengths is the argument of the loop that turns flags into lengths. It reads each item's flags in multiples of 16.
type FlagLengths struct {
	Flags
	Lengths []int32
	Len     int
	Holes   bool // an item keeps a position after one that it masks
}
