package loop

import "unsafe"

// Gather is the arguments of wavg.GatherSum and wavg.GatherWeighted.
// Row i starts KeyScale × its key bytes after Table, so a key is an id or, with a nil Table, an address.
type Gather struct {
	Dst   *float32 // receives Scale × the sums, and may be one of the rows; if nil, they go to Carry
	Carry *float64 // the sums of earlier rows, padded to a multiple of 16; or nil
	Scale float64

	Table             *float32
	Keys              unsafe.Pointer // of 32 bits if KeyStep is 4, and otherwise of 64
	KeyStep, KeyScale int            // in bytes
	Weights           *float32
	Rows              int // at least 1

	First, Width int  // the channels to add up
	InFloat64    bool // because the products may underflow float32
}
