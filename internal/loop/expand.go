package loop

import "unsafe"

// Expansion is the argument of Expand, which moves 32-bit words. It goes backward, so each pointer is to the last element.
type Expansion struct {
	Packed, Spread unsafe.Pointer // Packed may be at or before Spread
	Kept           *uint8         // a bit for each position
	Moves          *Move          // for each value of a byte of Kept, Words of them, in the order in which they are made; nil unless Words is 1, 2 or 4
	Bytes          int
	Words          int // in a position
}

// A Move is how eight words are spread.
type Move struct {
	From  [8]uint8 // the source of each
	Kept  uint8    // how many of them are kept
	Reach uint8    // how far before the end of the packed words the sources start
	_     [6]uint8
}
