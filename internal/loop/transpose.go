package loop

// TransposeBlock is the side of the largest square that a transposition moves at once.
const TransposeBlock = 16

// ColumnLen is how many short rows an engine lays side by side at once. An odd number of cache lines spreads the columns over the cache's sets.
const ColumnLen = 15 * TransposeBlock

// Transposition is the argument of the loops that lay rows side by side, so that each has a lane, and back.
// Position p of row r is Rows[r·RowStride + p] and Columns[p·Stride + r].
type Transposition struct {
	Rows, Columns     *float32 // Columns has room for Count and Len rounded up to TransposeBlock
	Count, Len        int
	RowStride, Stride int
}
