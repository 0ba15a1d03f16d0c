package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// rowGroup is the most rows that become the channels of one series. A tile of it is as long as package generic
// goes between flushes, so a row has the same bits whichever of the two takes it.
const rowGroup = tileSize / series.FlushEvery

// gainsAcrossRows reports whether a batch is rows of one channel that are worth transposing, its season included.
func (f *forecaster) gainsAcrossRows(b *Batch) bool {
	return b.Dim == 1 && b.Count >= loop.TransposeBlock && mask.KeepsAll(b.Mask) && b.Len >= f.Period
}

// acrossRows smooths groups of rows as the channels of one series. Rows that fill no group are left to package generic.
func (f *forecaster) acrossRows(c *seriesCall) {
	for row, n := 0, 0; row < c.b.Count; row += n {
		n = f.alike(c.firstItem+row, min(rowGroup, c.b.Count-row))
		if n >= loop.TransposeBlock {
			n -= n % loop.TransposeBlock
			f.asChannels(c, row, n)
			continue
		}
		rest := items(&c.b, row, n)
		f.inPlainGo(c.dst[row*c.b.Len:][:len(rest.Data)], &rest, c.firstItem+row)
	}
}

// alike counts the items, from first on and at most n, that have come equally far in starting.
func (f *forecaster) alike(first, n int) int {
	for i := first + 1; i < min(first+n, len(f.Pending)); i++ {
		if f.Pending[i] != f.Pending[first] || f.Period == 0 && f.gap[i] != f.gap[first] {
			return i - first
		}
	}
	return n
}

// asChannels transposes n rows that are alike, a tile at a time, and smooths them as one item of n channels.
func (f *forecaster) asChannels(c *seriesCall, row, n int) {
	item := c.firstItem + row
	values, season := scratch.Float32.Get(tileSize), scratch.Float64.Get(n*f.Period)
	defer scratch.Float32.Put(values)
	defer scratch.Float64.Put(season)

	group := *f
	group.Dim, group.Level, group.Trend, group.Season = n, f.Level[item:], f.Trend[item:], season.Values
	group.Pending, group.gap = f.Pending[min(item, len(f.Pending)):], f.gap[min(item, len(f.gap)):]
	transposeSeason(group.Season, f.Season[item*f.Period:], n, f.Period)
	move := loop.Transposition{Columns: &values.Values[0], Count: n, RowStride: c.b.Len, Stride: n}
	for step := 0; step < c.b.Len; step += move.Len {
		at := row*c.b.Len + step
		move.Rows, move.Len = &c.b.Data[at], min(series.FlushEvery, c.b.Len-step)
		wavg.RowsToColumns(c.path, &move)
		x := values.Values[:move.Len*n]
		if f.Period > 0 {
			group.Phase = series.Turn(f.Phase, step, f.Period)
		}
		group.acrossChannels(&seriesCall{path: c.path, dst: x, b: Batch{Data: x, Count: 1, Len: move.Len, Dim: n}, threads: 1})
		move.Rows = &c.dst[at]
		wavg.ColumnsToRows(c.path, &move)
	}
	transposeSeason(f.Season[item*f.Period:], group.Season, f.Period, n)
	for _, counters := range [][]int{group.Pending, group.gap} { // the one item counted for all the rows
		for i := range min(n, len(counters)) {
			counters[i] = counters[0]
		}
	}
}

func transposeSeason(dst, season []float64, rows, columns int) {
	for r := range rows {
		for c, term := range season[r*columns:][:columns] {
			dst[c*rows+r] = term
		}
	}
}
