package loop

// The gradient of GeM works on a block of rows in which each lane is a column of values, of any item and channel.
// With l = log₂(x/pivot) and u = p·l, a lane's mean is pivot·(Σ2ᵘ/n)^(1/p).

// GeMLanes is the most lanes of a block. Their number is a multiple of TransposeBlock.
const GeMLanes = 256

// GeMStep is the most rows that a loop takes at once. A block has room for a multiple of it.
const GeMStep = 4

// GeMMostRows is the most rows of one call.
const GeMMostRows = 16 * GeMStep

// GeMRows is some rows of a block.
type GeMRows struct {
	X           *float32 // it may be read up to Lanes, whatever Stride is
	Stride      int
	First, Rows int
	Lanes       int
	Lengths     *int32 // how many rows of the whole block count, in each lane
}

// GeMPivots is the argument of the loop of that name.
type GeMPivots struct {
	GeMRows
	Sign   float32  // of p
	Pivots *float32 // the largest Sign·x so far
}

// GeMPowers is the argument of the loop of that name.
type GeMPowers struct {
	GeMRows
	P, Eps          float64
	Least           float32 // the least that is not below Eps
	Sign            float32
	Pivots          *float32
	Slopes          *float32                               // Rows×Lanes; receives (p−1)·l, or −Inf where x is below Eps
	Excess          *float64                               // Σ(2ᵘ − 1) so far
	Moments         *float64                               // Σ2ᵘ·u so far
	Logs, Exponents *[GeMMostRows * TransposeBlock]float64 // scratch
}

// GeMFactors is the argument of the loop of that name.
type GeMFactors struct {
	Lanes                   int
	InverseP, Eps           float64
	Sign                    float32
	Pivots, Dy              *float32
	Excess, Moments, Counts *float64
	Offsets, Factors        *float32 // receive those of GeMSlopes
	Dp                      *float64 // receives each lane's part of dp, times p²/ln 2
}

// GeMSlopes is the argument of the loop of that name.
type GeMSlopes struct {
	Slopes               *float32 // Rows×Lanes
	Rows, Lanes          int
	Offsets, Factors, Dy *float32 // one for each lane
}
