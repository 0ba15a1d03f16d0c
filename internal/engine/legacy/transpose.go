package legacy

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// A short row leaves lanes idle, and adding its lanes together costs more than its values do.
// Laid side by side, short rows have a lane each.

// The lengths of row below which that pays: with weights or variances to move too, for a plain sum, for extremes, and for anything more.
const (
	shortWeightedRows = 16
	shortSums         = loop.ColumnBlock + 1
	shortExtremes     = 32
	shortRows         = 64
)

// columns are the short rows of a tile, side by side.
type columns struct {
	stride              int // 0 if the tile is swept where it lies
	x, second, weighted []float32
}

// columnsSize is how many values each of a tile's columns has room for.
const columnsSize = 8 << 10

func (j *job) hasShortRows(k *kernel) bool {
	if j.b.Dim > 1 || j.b.Len >= k.shortRows || mask.IsLengths(j.b.Mask) {
		return false
	}
	return j.b.Len < shortWeightedRows || j.weights == nil && j.second == nil && mask.KeepsAll(j.b.Mask)
}

// transpose copies the tile's rows into its columns, which sweeps then read and write instead of Data and dst.
func (t *tile) transpose() {
	c, first := &t.columns, t.item*t.b.Len
	c.stride = (t.count+15)&^15 | 16 // an odd number of cache lines, which spreads the rows over the cache's sets
	t.move(&t.b.Data[first], &c.x, false)
	if t.second != nil {
		t.move(&t.second[first], &c.second, false)
	}
	if t.hasWeights() {
		t.move(t.weightsAt(first, t.count*t.b.Len), &c.weighted, false)
	}
}

// transposeBack copies the tile's columns, if it has them, to dst.
func (t *tile) transposeBack() {
	if t.columns.stride > 0 {
		t.move(&t.dst[t.item*t.b.Len], &t.columns.x, true)
	}
}

func (t *tile) move(rows *float32, columns *[]float32, back bool) {
	if *columns == nil {
		*columns = make([]float32, columnsSize)
	}
	length, stride := t.b.Len, t.columns.stride
	room := (*columns)[:(length+15)&^15*stride]
	args := loop.Transposition{Rows: rows, Columns: &room[0], Count: t.count, Len: length, RowStride: length, Stride: stride}
	if back {
		wavg.ColumnsToRows(t.path, &args)
	} else {
		wavg.RowsToColumns(t.path, &args)
	}
}

// aimAtColumns points the arguments at the whole of the tile's columns.
func (t *tile) aimAtColumns(from source) {
	c, a := &t.columns, &t.args.Span
	*a = loop.Span{X: &c.x[0], Second: unsafe.SliceData(c.second), Out: &c.x[0], Items: 1, Len: t.b.Len, Channels: t.count, Dim: c.stride}
	switch {
	case from == fromWeights:
		a.X = &c.weighted[0]
	case from == fromData && t.hasWeights():
		a.Weights, a.LaneWeights, a.Significant = &c.weighted[0], true, t.significant()
	}
}
