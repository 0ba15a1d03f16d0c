package loop

// A Block is the memory that one call of a fold reads: up to Len positions of Channels values, of each of Items items.
// Each channel of each item is an output, and has one entry in every plane of the fold's arguments.
type Block struct {
	X           *float32
	Second, Out *float32 // of the shape of X; few folds have them
	Weights     *float32 // one for each position, or nil; 0 skips its position
	Bits                 // in place of Weights, for the runs of a gated fold; Kept is otherwise nil

	Items, Len, Channels int
	Stride, SideStride   int      // from one position to the next, in X and in Second and Out
	Runs                 *ItemRun // of each item; if nil, the items follow one another
	Offsets              *int32   // if not nil, a position packs PackedPositions of the item's, and each channel is so many into them
	Output               int      // the first item's, in the planes
	Ahead                int      // how many values ahead rows prefetch

	Origin      float32 // how many positions of the run came before the block
	AlongRows   bool    // there is one channel, and the lanes take consecutive positions
	LaneWeights bool    // Weights has the shape of X instead
	Resume      bool    // add to the planes, rather than start them
	FromMemory  bool    // the positions follow one another in a batch that is too large for the caches
}

// An ItemRun is the positions of one item that a fold reads, counted from the start of the Block.
type ItemRun struct{ First, Len int }

const (
	// MaxOutputs is the most outputs that a Block has.
	MaxOutputs = 1024
	// ColumnBlock is how many positions a channel adds up in float32.
	ColumnBlock = 16
	// PackedPositions is how many positions of a few channels are read as one, so that they fill whole vectors.
	PackedPositions = 16
)

// A Plane holds one value for each output, and room for whole vectors to run past the last.
type Plane[E float32 | float64 | int32 | uint32] [MaxOutputs + 16]E

// Results is part of the argument of each loop that finishes planes. An output that the loop cannot vouch for is rare, and gets NaN.
type Results struct {
	Result  *Plane[float32]
	Outputs int
	Rare    bool // set if any output is
}

// Repeat is the argument of the loop that gives each of a few channels the weight of its position.
type Repeat struct {
	Dst, Weights *float32 // with room for whole groups of PackedPositions, and Weights for one more
	Offsets      *int32   // as in Block
	N, Dim       int
}

// Broadcast is the argument of the loop that gives each output a number of its item.
type Broadcast struct {
	Dst             *Plane[float64]
	Numbers         *float64
	Items, Channels int
}

// Fill is the argument of the loop that copies values, with Filler for those whose gate is 0.
type Fill struct {
	Dst, X, Gates *float32
	N             int
	Filler        float32
}
