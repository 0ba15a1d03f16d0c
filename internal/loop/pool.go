package loop

import "github.com/wavg/wavg/internal/mask"

// Fold is the argument of all the loops of package pool. A fold gathers Block into some of Planes, and a second loop
// finishes those into Result. Each loop's comment names the fields that it uses.
type Fold struct {
	Block
	Planes
	Part *Planes // if not nil, a fold reads no positions, and adds these planes of another part of its item to its own

	Coefficients
	Result, SecondResult *Plane[float32]
	Outputs              int
	Rare                 bool // set if a Result is NaN, which marks one that the loop cannot vouch for
}

// A Block is the memory that one call of a fold reads: some positions of Channels values, of each of Items items.
// Each channel of each item is an output, and has one entry in every plane.
type Block struct {
	X           *float32
	Second, Out *float32 // of the shape of X; few folds have them
	Weights     *float32 // one for each position, or nil; 0 skips its position
	Layout

	Items, Len, Channels int
	Stride, SideStride   int       // from one position to the next: in X, and in Second and Out
	Runs                 *mask.Run // of each item; if nil, the items have Len positions each and follow one another
	First                int       // the position that X points to, as Runs numbers them
	Ahead                int       // how many values ahead a row is prefetched

	Origin    float32 // the index of the first position of each run
	OnlyHoles bool    // Weights is only there for the holes, so a run that has none can do without
	Resume    bool    // add to the planes, rather than start them
}

// A Layout says what the lanes of a vector hold.
type Layout uint8

// The layouts.
const (
	AcrossChannels Layout = iota // the channels of one position
	AlongRow                     // consecutive positions of the only channel
	SideBySide                   // one position of each of many short rows, which the Block has as channels. Weights has the shape of X.
)

const (
	// MaxOutputs is the most outputs that a Block has.
	MaxOutputs = 1024
	// Height is the most positions that go through the channels together.
	Height = 16
)

// A Plane holds one value for each output, and room for whole vectors to run past the last.
type Plane[E float32 | float64 | uint32] [MaxOutputs + 16]E

// Planes are what the folds gather. Those that a fold does not use may be nil.
type Planes struct {
	Sum     *Plane[float64] // of the terms of a mean
	Weight  *Plane[float64] // the sum of the weights that the fold itself gives its terms
	Squares *Plane[float64] // Σw·x²
	Wholes  *Plane[float64] // the sum of the whole parts of logarithms

	Largest, Least *Plane[uint32] // the extremes of some floats' bits. Every negative float is above every other.
	Seen           *Plane[uint32] // the bits that any x has

	Peak, Trough *Plane[float32] // the greatest and the least x, unless one is NaN
	Check        *Plane[float32] // a sum that is NaN if any x is, and 0 if there is none

	// Σw, Σw² and the number of the block's Weights that are not 0. These have an entry for each item, not for each output.
	Total, TotalSquares, Terms *Plane[float64]
}

// Coefficients are what the loops read besides the block and their own planes.
type Coefficients struct {
	Divisor *Plane[float64] // each output's Σw; one of 0 gives a result of 0
	Count   *Plane[float64] // each output's number of terms
	Bessel  *Plane[float64] // the factor of each variance
	Extreme *Plane[float32] // Peak or Trough, from an earlier fold

	Factor   *Plane[float32] // of each output's exponentials
	Anchor   *Plane[float32] // stands for the whole number that exponents are measured from
	Bottom   *Plane[float32] // the x whose exponential, measured so, is exactly 0
	Rate     Split           // log₂e over the temperature
	LeastGap float32         // the x − Extreme at which an exponential is exactly 0

	Tables    *PowerTables
	Root      Split   // 1/p
	Floor     float32 // smaller values count as this
	AtFloor   float32 // the mean of values that are all at Floor
	LeastMean float32 // of powers. Below this or LeastSum, what underflow took could show.
	LeastSum  float32

	StdDev bool // the spread is the root of the variance
}

// A Split is a number to twice the digits of a float32: High + Low.
type Split struct{ High, Low float32 }

// The power tables cover 64 binary exponents. A smaller value is read as TablesFrom.
const (
	TablesFrom  = 0x1p-39
	TablesBelow = 0x1p25
	TablePivot  = 0x1p-7 // the middle
)

// PowerTables give (x/TablePivot)ᵖ as Coarse[e/8 mod 8]·Fine[e mod 8]·Mantissa(m), for the biased exponent e and the mantissa m.
type PowerTables struct {
	Coarse, Fine [16]float32 // each twice over
	Mantissa     [7]float32  // the coefficients of a polynomial on [1, 2), lowest first
}

// LeastProductSum is the least Σw·x that is trusted. Each product loses up to 2⁻¹⁵⁰, and no batch has enough of them to show beside this.
const LeastProductSum = 0x1p-94

// FaintestMean is the least mean of powers beside which those that underflow cannot show.
const FaintestMean = 0x1p-96

// Ranks is the argument of the loop that numbers the weights of 1 along a row, and leaves those of 0.
type Ranks struct {
	Weights      *float32
	Len          int
	Before       float32 // the rank before the first, in a single row
	Rows, Stride int     // of rows that lie side by side, in whole vectors; 0 for a single row
}

// Broadcast is the argument of the loop that gives each output a number of its item.
type Broadcast struct {
	Dst             *Plane[float64]
	Numbers         *float64
	Items, Channels int
}

// MergePosition is the argument of the loop that merges N channels of one position into an accumulator's moments.
type MergePosition struct {
	Moments    *float64 // for each channel, the three fields of a running.Moment
	X          *float32
	N          int
	Own, Other float64 // the shares that the moments and the position have in their total weight
	Outweighs  bool    // Other is the greater
}

// UnitPrecision is the weight of a variance of 1. That of the greatest variance is then not subnormal.
const UnitPrecision = 0x1p14
