package loop

import "unsafe"

// A OldPlane holds one value for each output, and room for whole vectors to run past the last.
type OldPlane[E any] [MaxOutputs + 16]E

// Sweep is the argument of the loops that fold the positions of a tile into planes,
// and of those that then work on the planes, output by output.
type Sweep struct {
	scalars
	_ [64 - unsafe.Sizeof(scalars{})%64]byte // keeps the planes on cache lines
	Params
	Folds
}

type scalars struct {
	Span
	Coefficients
	Outputs int
	Rare    bool // set by a loop that leaves a NaN in Result
}

// Row is the argument of the loops that fold a lone row. Its fields are those of a [Sweep] with one output.
type Row struct {
	X               []float32
	Second, Weights *float32
	Significant     uint32
	Origin          float32

	Sum, Weight, Total                 float64
	SignedMax                          int32
	UnsignedMin, UnsignedMax, Heaviest uint32
}

// OldBlock is the argument of the loop that averages items of at most ColumnBlock positions.
type OldBlock struct {
	Dst, X          *float32
	Count, Len, Dim int
	Divisor         float32
	Rare            bool // set, and Dst left unfinished, if a result is not finite
}

// A Span is the memory that one call covers: Len positions of Channels values, of each of Items items.
// Positions are Dim apart, and items Len×Dim.
type Span struct {
	X, Second, Out            *float32 // streams of one shape; few loops have the last two
	Items, Len, Channels, Dim int
	Ahead                     int // how many values ahead rows prefetch

	Lengths     *int32   // of each item, if not nil
	Weights     *float32 // Items×Len, if not nil
	LaneWeights bool     // Weights has the shape of X instead
	Significant uint32   // a position is skipped if its weight has none of these bits
	Origin      float32  // the index of the first position
	Resume      bool     // add to the folds, rather than start them
	FromMemory  bool     // the batch is too large for the caches, so columns prefetch their next block

	Merge     *Folds // if not nil, add Channels of these to the folds, and read no stream
	MergeFrom int    // the first of them
}

// Coefficients are the same for all outputs.
type Coefficients struct {
	Floor float32 // values count as at least this
	Odd   uint32  // the sign bit, if terms keep their value's sign
	Lower bool    // work from the minimum rather than the maximum

	// A float32 term is 2^(y·(Scale+ScaleRest)), with y held between Least and Most.
	Scale, ScaleRest, Least, Most float32
	// A float64 term is 2^(y·Power) − Bias, and Root is 1/Power.
	Power, Bias, Root float64

	Shrink     float32 // in a softmax, y is this power of two times the distance from the maximum
	Weightless float32 // the weight of a score too low to count: −0 keeps its position, +0 skips it

	Smallest  float32 // an extreme below this is rare
	Lightest  float32 // so is a small quotient whose weight is below this
	Faintest  float64 // so is a mean of powers below this
	Underflow float64 // a sum below this may have lost its terms

}

// Params are what one pass works out for the next, and in the end the result.
type Params struct {
	Result          OldPlane[float32]
	Whole, Fraction OldPlane[float32] // of the logarithm of a power mean's pivot
}

// Folds are what sweeps gather.
type Folds struct {
	Sum, Weight, Exponents OldPlane[float64]

	// The extremes of the values' bits, and all the bits seen.
	SignedMax                      OldPlane[int32]
	UnsignedMin, UnsignedMax, Bits OldPlane[uint32]

	// For each item: Σw, Σ|w| and the unsigned maximum of the weights' bits.
	Total, Magnitude OldPlane[float64]
	Heaviest         OldPlane[uint32]
}
