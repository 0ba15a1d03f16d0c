package loop

import "unsafe"

// A weighted sum adds SumBlock terms in float32, and a few such blocks in float32 again, up to SumSegment rows in all.
// That is at most 23 roundings in strips and 20 in pieces, of the 33 that the bound of 2e-6 allows.
const (
	SumBlock   = 16
	SumSegment = 8 * SumBlock
)

// SumChannels is the most channels that a weighted sum takes at a time.
const SumChannels = 4096

// SumTotals is scratch memory for a run that is read in pieces.
type SumTotals [2][SumChannels]float32

// LeastGroup is the fewest channels of int8 with one scale that a weighted sum can read as they lie.
const LeastGroup = 32

// A SumRun is the rows that make one sum. The runs of a call take their slots in the lists of rows and of weights in order.
type SumRun struct {
	First int   // the position of the first row, which is also its number unless the rows are listed
	Slot  int32 // where the run starts in the lists
	Len   int32 // at most SumSegment, in a sum
	SumDivisor

	Total float64 // Σw
	Gross float32 // Σ|w|
}

// SumDivisor is what a sum is divided by.
type SumDivisor struct{ Divisor, Reciprocal float32 }

// SumRows says where a weighted sum finds its rows, and puts its results.
type SumRows struct {
	Data           unsafe.Pointer
	Offset, Stride int // row r starts at Data + Offset + r×Stride bytes
	Channels       int // at most SumChannels; at least LeastWidened, unless the rows are float32

	List     unsafe.Pointer // the row numbers, or nil if each run's rows follow one another
	ListStep int            // the bytes from one number to the next: 4 if they have 32 bits, or more if 64. With int8 they must fit 32.

	Scales      *float32 // of int8: those of row r start at Scales[r×ScaleStride]
	ScaleStride int

	// Weights is nil for 1. A row of weight +0 is not read. One of −0 is too faint to show, but passes on a NaN or an infinity.
	Weights *float32

	Dst       *float32
	DstStride int // from one sum's results to the next, in values
}

// WeightedSum is the argument of the loops that add up runs of rows and divide each sum.
type WeightedSum struct {
	SumRows
	Runs    []SumRun // at least one
	Repeats int      // how many more like it follow each run, on the next rows
	Group   int      // how many channels share a scale in SumInt8Groups. It and Channels are multiples of LeastGroup.

	// A run of at least PiecesFrom rows, which is 9 or more, is read in four pieces, as is any run in SumInt8Groups.
	PiecesFrom int
	Zeros      *[SumChannels]float32 // never written
	Totals     *SumTotals

	Partial        *float64       // if not nil, each run's results are added to it too. It and Dst then have room for whole vectors.
	ListLast       unsafe.Pointer // the last entry of List that a prefetch may read
	Ahead          int            // how many rows ahead to prefetch in strips, or 0
	Streams        bool           // the strips prefetch in the order of addresses, since the rows follow each other
	PrefetchPieces bool           // whether to prefetch in pieces
	Rare           bool           // set if a result is not finite, and perhaps if many are huge
}

// Bags is the argument of the loops that add up bags of listed rows, to the bits of WeightedSum. Row numbers must fit 32 bits.
type Bags struct {
	SumRows
	Bounds     *int        // bag i has Bounds[i+1] − Bounds[i] rows
	Count      int         // at least one
	Divisors   *SumDivisor // one for each length of bag
	Ahead      int         // how many bytes further on in List is the row to prefetch
	Unfinished bool        // set if a bag is longer than SumBlock, or a result is not finite
}

// SumQuotient is the argument of the loop that finishes float64 sums.
type SumQuotient struct {
	Dst        []float32
	Partial    *float64 // with room for whole vectors
	Reciprocal float64
	Least      float64 // a sum that is smaller in size gives NaN
	Rare       bool    // set if a result is not finite
}
