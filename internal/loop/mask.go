package loop

import "unsafe"

// FlagGroup is how many flags KeptFlags reads at a time.
const FlagGroup = 16

// KeptFlags is the argument of the loops that turn a mask's flags into bits.
type KeptFlags struct {
	Flags       unsafe.Pointer
	Groups      int    // at least 1
	Size        int    // of a flag, in bytes
	Significant uint64 // the bits that make a flag nonzero, repeated for each flag that it has room for
	Kept        *uint64
}

// Holes is the argument of the loops that copy Len positions but for the masked ones. Dst has room for all, and may be X.
type Holes struct {
	Dst, X   *float32
	Kept     *uint64 // a bitmap, with a word to spare
	Bit      int     // of the first position
	Len      int
	Words    int     // of 32 bits in a position, below 16
	LaneBits *uint32 // for Words above 1: 128<<i for each word of position i, up to 16 positions
	Filler   float32
}
