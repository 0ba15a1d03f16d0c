package loop

import "unsafe"

// A weighted sum adds SumBlock rows in float32, and up to eight such blocks in float32 again.
// That is at most 23 roundings, of the 33 that the bound of 2e-6 allows.
const (
	SumBlock   = 16
	SumSegment = 8 * SumBlock
)

// SumAhead is how many entries a weighted sum reads past the end of its list of rows, if it prefetches.
const SumAhead = 16

// A SumRun is the rows that make one sum. The runs of a call take their slots in the lists of rows and of weights in order.
type SumRun struct {
	First int   // the number of the first row, unless the rows are listed
	Slot  int32 // where the run starts in the lists
	Len   int32 // at most SumSegment
	SumDivisor

	// The loops that prepare weights set these.
	Total   float64 // Σw, or NaN if a score is
	Gross   float32 // Σ|w| of given weights
	Largest float32 // of |w|, or of the scores
}

// SumDivisor is what a sum is divided by.
type SumDivisor struct{ Divisor, Reciprocal float32 }

// WeightedSum is the argument of the loops that add up runs of rows and divide each sum.
// A row of weight +0 is not read. One of −0 has a weight too faint to show, but passes on a NaN or an infinity.
type WeightedSum struct {
	Runs      []SumRun // at least one
	Repeats   int      // how many more like it follow each run, on the next rows
	Data      unsafe.Pointer
	Stride    int            // row r starts at Data + r×Stride bytes
	Rows      unsafe.Pointer // the row numbers, for the loops that take a list
	RowStep   int            // the bytes from one of those to the next: 4 for 32 bits, or more for 64. Prefetching needs 8.
	Weights   *float32       // or nil for 1, unless the rows are int8
	Channels  int            // at least LeastWidened, unless the rows are float32
	Dst       *float32
	DstStride int      // from one run's results to the next, in values
	Partial   *float64 // if not nil, each run's results are added to it too. It and Dst then have room for whole vectors.
	Ahead     int      // how many bytes ahead to prefetch, or 0. Listed rows are prefetched SumAhead rows ahead.
	Rare      bool     // set if a result is not finite, and perhaps if many are huge
}

// Bags is the argument of the loops that add up bags of listed rows, to the bits of WeightedSum.
type Bags struct {
	Bounds *int // bag i has Bounds[i+1] − Bounds[i] rows
	Count  int  // at least one

	// Those of WeightedSum. The bags take their rows and weights in order, and the rows are ints, always prefetched.
	Data, Rows                  unsafe.Pointer
	Weights, Dst                *float32
	Stride, Channels, DstStride int

	// Bag i of n rows is divided by Divisors[i×DivisorStride + n&LenMask].
	Divisors               *SumDivisor
	DivisorStride, LenMask int

	Unfinished bool // set if a bag is longer than SumBlock, or a result is not finite
}

// PreciseSum is the argument of the loop that adds weighted rows of float32 to float64 sums. Zero weights are those of WeightedSum.
type PreciseSum struct {
	Partial                *float64 // with room for whole vectors
	X                      *float32
	Weights                *float32 // or nil for 1
	Rows, Channels, Stride int
}

// SumQuotient is the argument of the loop that finishes float64 sums.
type SumQuotient struct {
	Dst        []float32
	Partial    *float64 // with room for whole vectors
	Reciprocal float64
	KeepFinite bool // leave the finite values of Dst as they are
	Rare       bool // set if a result is not finite
}

// SumSide is part of the argument of the loops that prepare the weights of some runs.
type SumSide struct {
	Runs    []SumRun // at least one
	Side    *float32 // a weight or a score for each row, or nil if those of the runs are already in their slots
	Weights *float32 // one for each slot
}

// SumWeights is the argument of the loop that copies weights, as Factor×w + Offset, and adds up the copies.
type SumWeights struct {
	SumSide
	Factor, Offset float32
}

// SumScores is the argument of the loop that turns scores into the weights of a softmax, and adds those up.
type SumScores struct {
	SumSide
	Top    float32 // no run's Largest is less. It is at least the least finite float32.
	Factor float32 // the weight of Largest. With 0, the loop only finds that.
	SumTemperature
}

// SumTemperature holds log₂e/T as Shrink×Stretch×(Scale + ScaleRest), so that no step from a score to its exponent overflows.
type SumTemperature struct {
	Shrink, Stretch  float32 // powers of two
	Scale, ScaleRest float32
	Least            float32 // the exponent at which a weight becomes −0, over Scale
	Floor            float32 // a score below the top one has weight only above this: −Inf, or +Inf at T = 0
}
