package norms

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// Vectors of at most fewChannels are transposed to have a lane each, which is quicker than adding up the lanes of each.
const fewChannels = 8

// inColumns sets dst to the gradient of normalising such vectors, in float64. With a nil dy it normalises them instead,
// unless float32 might have taken one of them: then it writes nothing, and reports false.
func inColumns(path isa.Path, dst, x, dy []float32, dim int) bool {
	const room = loop.TransposeBlock * loop.ColumnLen // a transposition writes whole squares, beyond the last channel
	buffer := scratch.Float32.Get(2 * room)
	defer scratch.Float32.Put(buffer)
	args := loop.NormalizeColumns{X: &buffer.Values[0], Vectors: len(x) / dim, Dim: dim, Stride: loop.ColumnLen}
	transposed := func(rows, columns *float32) *loop.Transposition {
		return &loop.Transposition{Rows: rows, Columns: columns, Count: args.Vectors, Len: dim, RowStride: dim, Stride: loop.ColumnLen}
	}
	wavg.On(path).RowsToColumns(transposed(&x[0], args.X))
	if dy != nil {
		args.Dy = &buffer.Values[room]
		wavg.On(path).RowsToColumns(transposed(&dy[0], args.Dy))
	}
	wavg.On(path).NormalizeColumns(&args)
	if args.Ordinary {
		return false
	}
	wavg.On(path).ColumnsToRows(transposed(&dst[0], args.X))
	return true
}
