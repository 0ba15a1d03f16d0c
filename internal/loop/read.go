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

// ToFloat64 is the argument of the loop of that name.
type ToFloat64 struct {
	Dst *float64
	X   []float32
}
