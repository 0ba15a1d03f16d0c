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

// transpose turns the block of all the tile's positions into one item, whose channels are the tile's outputs.
func (t *tile) transpose() {
	k := &t.block
	k.X = t.layOut(k.X, &t.transposed.x)
	if t.second != nil {
		k.Second = t.layOut(k.Second, &t.transposed.second)
	}
	if k.Weights != nil {
		k.Weights, k.LaneWeights = t.layOut(k.Weights, &t.transposed.weights), true
	}
	stride := t.b.Dim * t.width()
	k.Out, k.Len, k.Channels, k.Stride, k.SideStride, k.FromMemory = k.X, t.b.Len, t.outputs(), stride, stride, false
}

func (t *tile) layOut(items *float32, b *buffer) *float32 {
	args := t.transposition(items, b)
	wavg.RowsToColumns(t.path, &args)
	return args.Columns
}

// transposeBack copies what the folds have stored to the job's output.
func (t *tile) transposeBack() {
	args := t.transposition(&t.out[t.first*t.b.Dim], &t.transposed.x)
	wavg.ColumnsToRows(t.path, &args)
}

func (t *tile) transposition(items *float32, b *buffer) loop.Transposition {
	size, width := t.b.Len*t.b.Dim, t.width()
	columns := b.room(roundUp(size, loop.TransposeBlock) * width)
	return loop.Transposition{Rows: items, Columns: &columns[0], Count: t.items, Len: size, RowStride: size, Stride: width}
}
