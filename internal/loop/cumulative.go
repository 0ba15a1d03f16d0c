package loop

// RunningSums is the argument of GrowingMean, BlockTails and SlidingMean.
// Each row is a block of steps, or a stretch of one that ends on a multiple of ScanLanes or where the block does.
type RunningSums struct {
	Tile
	Tails      *float64 // Steps×Channels for each row
	TailStride int      // from row to row; a multiple of ScanLanes
	Rising     bool     // WMA rather than SMA

	Before, Window float64 // steps of the block before this stretch, and in a window
	Scale          float64 // 1 over the sum of a window's weights
}
