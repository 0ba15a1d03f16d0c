package generic

import "github.com/wavg/wavg/internal/view"

// An item's values can be read in three ways: a row, a channel, or a block of rows.

const (
	blockLen    = 64   // the most rows in a block, and how many terms a plain float64 sum takes before its error would show
	stripWidth  = 1024 // the most channels in a block, so that their sums stay in cache at any Dim
	gatherWidth = 8    // how many channels are copied out at a time: about a cache line, so that memory is read only once
)

// row is all the channels of kept position k. It is valid until the next row or block.
func (it *item[F]) row(k int) []F {
	position := it.start + it.place(k)
	if it.x != nil {
		return it.x[position*it.stride:][:it.dim]
	}
	return it.batch.Position(sized[F](&it.room, forRows, it.dim), position, 0)
}

// channel is the kept values of one channel, not to be changed. Ask for the channels in order.
func (it *item[F]) channel(c int) []F {
	if it.dim == 1 && it.x != nil {
		return it.pick(forChannels, it.x, it.stride)
	}
	if c < it.gatheredFrom || c >= it.gatheredTo {
		it.gather(c)
	}
	return it.gathered[(c-it.gatheredFrom)*it.n:][:it.n]
}

// gather copies out the channels from first on.
func (it *item[F]) gather(first int) {
	width := min(gatherWidth, it.dim-first)
	it.gathered, it.gatheredFrom, it.gatheredTo = sized[F](&it.room, forChannels, width*it.n), first, first+width
	if it.isPacked(1) && it.places == nil {
		it.batch.Read(it.gathered, it.start+it.first)
		return
	}
	for lo := 0; lo < it.n; lo += blockLen {
		x, rows := it.block(lo, first, width)
		for k, row := range rows {
			channels, n := it.gathered[lo+k:], it.n
			for c, x := range x[row:][:width] {
				channels[c*n] = x
			}
		}
	}
}

// isPacked reports whether positions are stored one after another, and have no more than width channels.
func (it *item[F]) isPacked(width int) bool {
	return it.batch.Source() == view.InValues && it.batch.Stride() == width
}

// block gives width channels, from first on, of up to blockLen kept positions from lo on: rows has where each starts in x.
// It is valid until the next row or block.
func (it *item[F]) block(lo, first, width int) (x []F, rows []int) {
	offsets, n := &it.borrow().inputs, min(blockLen, it.n-lo)
	if it.x != nil {
		at, rows := it.locate(offsets, lo, n, it.stride)
		return it.x[it.start*it.stride+at+first:], rows
	}
	if it.table != nil {
		ids, stride, rows := it.batch.IDs(), it.batch.Stride(), offsets.uneven(n)
		if it.places == nil {
			ids.CopyTo(rows, it.start+it.first+lo)
		} else {
			for k := range rows {
				rows[k] = int(ids.At(it.start + it.places[lo+k]))
			}
		}
		for k, id := range rows {
			rows[k] = id*stride + it.batch.FirstChannel() + first
		}
		return it.table, rows
	}
	if from, to := it.place(lo), it.place(lo+n-1)+1; it.isPacked(width) && to-from <= 4*n {
		// One long read is worth the masked positions in it.
		x = sized[F](&it.room, forRows, (to-from)*width)
		it.batch.Read(x, (it.start+from)*width)
		_, rows = it.locate(offsets, lo, n, width)
		return x, rows
	}
	x = sized[F](&it.room, forRows, n*width)
	for k := range n {
		row := x[k*width:][:width]
		if stored := it.batch.Position(row, it.start+it.place(lo+k), first); &stored[0] != &row[0] {
			view.Copy(row, stored)
		}
	}
	return x, offsets.even(n, width)
}

// locate finds n kept positions from lo on in a span whose positions are stride apart: the first starts at at, and rows counts from there.
func (it *item[F]) locate(o *offsets, lo, n, stride int) (at int, rows []int) {
	if it.places == nil {
		return (it.first + lo) * stride, o.even(n, stride)
	}
	rows, first := o.uneven(n), it.places[lo]
	for k, place := range it.places[lo:][:len(rows)] {
		rows[k] = (place - first) * stride
	}
	return first * stride, rows
}

// offsets is room for where the rows of a block start. Even ones are worked out once, and serve block after block.
type offsets struct {
	rows          [blockLen]int
	ready, stride int // so many rows are that far apart
}

func (o *offsets) even(n, stride int) []int {
	if n > o.ready || stride != o.stride {
		for k := range o.rows[:n] {
			o.rows[k] = k * stride
		}
		o.ready, o.stride = n, stride
	}
	return o.rows[:n]
}

func (o *offsets) uneven(n int) []int {
	o.ready = 0
	return o.rows[:n]
}

// addUp sets sums to those of all blocks of width channels from first on. add adds the terms of the block at lo to them.
func (it *item[F]) addUp(sums []float64, first, width int, add func(x []F, rows []int, lo int)) {
	clear(sums)
	if it.n <= blockLen {
		x, rows := it.block(0, first, width)
		add(x, rows, 0)
		return
	}
	totals := sized[tally](&it.room, forTotals, len(sums))
	clear(totals)
	for lo := 0; lo < it.n; lo += blockLen {
		x, rows := it.block(lo, first, width)
		add(x, rows, lo)
		for c, sum := range sums {
			totals[c].add(sum)
			sums[c] = 0
		}
	}
	for c, total := range totals {
		sums[c] = total.value()
	}
}
