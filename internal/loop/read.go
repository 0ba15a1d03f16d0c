package loop

import "unsafe"

// LeastWidened is the fewest values in a row that the loops widen or narrow. Few targets can load part of a vector of bytes.
const LeastWidened = 16

// Widen is the argument of the loops that copy rows of a stored type out as float32, one row after another.
type Widen struct {
	Dst       *float32
	DstStride int // from one row to the next, in values
	Data      unsafe.Pointer
	Stride    int      // row r starts at Data + r×Stride bytes
	Rows      *int     // the row numbers, or nil for 0, 1, 2 and so on
	Scales    *float32 // of int8, one for each row that is written, or nil for 1
	Count     int
	Channels  int // at least LeastWidened
}

// Narrow is the argument of the loops that round float32 to 16 bits.
type Narrow struct {
	Dst *uint16
	X   []float32 // at least LeastWidened
}

// FlagGroup is how many flags KeptFlags reads at a time.
const FlagGroup = 16

// KeptFlags is the argument of the loop that turns a mask's flags into bits.
type KeptFlags struct {
	Flags       unsafe.Pointer
	Groups      int    // at least 1
	Size        int    // of a flag, in bytes
	Significant uint64 // the bits that make a flag nonzero, repeated for each flag that it has room for
	Kept        *uint64
}

// FlagBlock is how many bytes AlikeFlags reads at a time.
const FlagBlock = 256

// AlikeFlags is the argument of the loop that passes over the blocks in which every word has the Significant bits of Pattern.
type AlikeFlags struct {
	First                unsafe.Pointer
	Step                 int // from one block to the next, in bytes
	Blocks               int // at least 1; the loop leaves the number of those that it has not passed
	Pattern, Significant uint64
}
