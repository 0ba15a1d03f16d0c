package loop

// QueryBlock is the most positions that the loops of QueryPool take at once. So many terms can be added in float32.
const QueryBlock = 64

// QueryProduct is the argument of the two matrix products of a block of positions: Heads×Dim by its transpose, and Heads×Len by the block.
type QueryProduct struct {
	X           *float32 // position i starts at X[i×Stride]
	Len, Stride int
	Channels    int
	Heads       int
	Ahead       int // QuerySums prefetches so many values past those that it reads

	Scores     *float32 // Heads×QueryBlock: the scores, or the weights
	Vectors    *float32 // for each head, its query or its sums
	HeadStride int      // between those
}

// QueryMerge is the argument of the loop that sets Sums = Keep·Sums + Block for one head, or else Results to Scale times that.
type QueryMerge struct {
	Sums           *float64
	Block, Results *float32
	Channels       int
	Keep, Scale    float64
	First          bool // Sums holds nothing yet
	Rare           bool // set if a result is not finite
}
