package loop

// Bits is a place in a bitmap of kept positions, which has eight bytes to spare.
type Bits struct {
	Kept  *uint64
	First int
}

// WordBits is how many bits one load of a bitmap is sure to get, wherever they start. They are whole bytes.
const WordBits = 56

// Masked is the values of some positions, and the bits that say which of them are kept.
type Masked struct {
	Bits
	Values   *float32
	Len, Dim int
	LaneBits *uint32 // for a Dim above 1: LaneBit<<position for each value of PackedPositions positions
}

// LaneBit is where the loops move the bit of a first position to. That is never down, so a product does it.
const LaneBit = 1 << 7

// Gates is the argument of the loop that writes each kept value, raised to Floor, and Filler for the others. Values of nil are 1.
type Gates struct {
	Masked
	Dst           *float32 // with room for whole groups of PackedPositions
	Floor, Filler float32
}

// CloseUp is the argument of the loop that moves the kept positions of each of Items items to its start.
type CloseUp struct {
	Masked
	Dst   *float32 // with room for one more group of PackedPositions; the loop writes zeros after some of the kept values
	Items int
	Moved int // set to the number of values that the last item keeps
}

// Counts is the argument of the loop that counts the kept positions of each of Items items.
type Counts struct {
	Bits
	Items, Len int
	Counts     *int
}

// Totals is the argument of the loop that converts counts to float64, and adds them up.
type Totals struct {
	Counts *[MaxOutputs]int
	Items  int
	Totals *Plane[float64]
	Sum    float64
}
