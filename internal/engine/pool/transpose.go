package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// A short row leaves lanes idle, and adding its lanes together costs more than its values do. Laid side by side, rows have a lane each.

// mostSideBySide is how many rows stay in the first cache when they are laid side by side.
func mostSideBySide(length int) int {
	const room, square = 8 << 10, loop.TransposeBlock
	return (min(arith.TimesIn(room, inSquares(length)), loop.MaxOutputs)-square)&^(2*square-1) + square
}

func inSquares(n int) int { return (n + loop.TransposeBlock - 1) & -loop.TransposeBlock }

// readSideBySide makes the block of the tile's folds one item, whose channels are the tile's rows. A fold stores over that copy.
func (t *tile) readSideBySide() {
	t.readBlock(t.first, t.end)
	k := &t.args.Block
	k.X, k.Second, k.Weights = t.layOut(k.X, &t.transposed.x), t.layOut(k.Second, &t.transposed.second), t.layOut(k.Weights, &t.transposed.weights)
	k.Len, k.Channels, k.Out, k.Stride, k.SideStride = t.b.Len, t.items, k.X, t.width(), t.width()
	if t.isRanked() && t.holes {
		wavg.On(t.path).Ranks(&loop.Ranks{Weights: k.Weights, Len: k.Len, Rows: t.items, Stride: k.Stride})
	}
}

// width is an odd number of cache lines, which spreads the positions over the cache's sets.
func (t *tile) width() int { return inSquares(t.items) | loop.TransposeBlock }

// layOut copies the tile's rows of some values side by side into some room. Values of nil stay nil.
func (t *tile) layOut(rows *float32, room *[]float32) *float32 {
	if rows == nil {
		return nil
	}
	args := t.transposition(rows, room)
	wavg.On(t.path).RowsToColumns(&args)
	return args.Columns
}

// transposeBack copies what the folds have stored to the job's output.
func (t *tile) transposeBack() {
	args := t.transposition(&t.out[t.first], &t.transposed.x)
	wavg.On(t.path).ColumnsToRows(&args)
}

func (t *tile) transposition(rows *float32, room *[]float32) loop.Transposition {
	columns := scratch.Resize(room, inSquares(t.b.Len)*t.width())
	return loop.Transposition{Rows: rows, Columns: &columns[0], Count: t.items, Len: t.b.Len, RowStride: t.b.Len, Stride: t.width()}
}
