package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// A short item leaves lanes idle, and adding its lanes together costs more than its values do.
// Laid side by side, short items have a lane each: channel c of item i becomes output c×items + i.

// mostSideBySide is how many items stay in the first cache when they are laid side by side.
func mostSideBySide(length, dim int) int {
	const room, square = 8 << 10, loop.TransposeBlock
	most := min(fit(room, roundUp(length*dim, square)), fit(loop.MaxOutputs, dim))
	return max(most-square, 0)&^(2*square-1) + square
}

func roundUp(n, to int) int { return (n + to - 1) & -to }

// width is an odd number of cache lines, which spreads the positions over the cache's sets.
// Several channels are folded as one row, which must have no idle lanes, so their items fill whole vectors.
func (t *tile) width() int {
	if t.b.Dim > 1 {
		return t.items
	}
	return roundUp(t.items, loop.TransposeBlock) | loop.TransposeBlock
}

// transpose makes the block of all the tile's positions one item, whose channels are the tile's outputs.
func (t *tile) transpose() {
	k, columns := &t.block, &t.transposed
	for i, n := 0, t.itemsAtOnce(loop.TransposeBlock); i < t.items; i += n {
		t.readItems(i, n)
		k.X = t.layOut(k.X, &columns.x, i, k.Items)
		if t.second != nil {
			k.Second = t.layOut(k.Second, &columns.second, i, k.Items)
		}
		if k.Weights != nil {
			k.Weights = t.layOut(k.Weights, &columns.weights, i, k.Items)
		}
	}
	stride := t.b.Dim * t.width()
	k.Items, k.Output, k.Out, k.Channels, k.Stride, k.SideStride, k.FromMemory = 1, 0, k.X, t.outputs(), stride, stride, false
}

// layOut moves the tile's items from the i-th on to their lanes in a buffer, and returns that.
func (t *tile) layOut(rows *float32, b *buffer, i, items int) *float32 {
	var args loop.Transposition
	columns := t.aimTransposition(&args, rows, b)
	args.Columns, args.Count = after(columns, i), items
	wavg.On(t.path).RowsToColumns(&args)
	return columns
}

// transposeBack copies what the folds have stored to the job's output.
func (t *tile) transposeBack() {
	var args loop.Transposition
	args.Columns, args.Count = t.aimTransposition(&args, &t.out[t.first*t.b.Dim], &t.transposed.x), t.items
	wavg.On(t.path).ColumnsToRows(&args)
}

// aimTransposition sets the rows and the strides, and returns the columns of the whole tile.
func (t *tile) aimTransposition(args *loop.Transposition, rows *float32, b *buffer) *float32 {
	size, width := t.b.Len*t.b.Dim, t.width()
	args.Rows, args.Len, args.RowStride, args.Stride = rows, size, size, width
	return &b.room(roundUp(size, loop.TransposeBlock) * width)[0]
}
