package attention

import (
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/gradient"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/update"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// forward finds the score and the x·dy of n positions of the chunk, from a row on.
func (c *backward) forward(row, n int) {
	var scores [side]float64
	c.hiddenLayer(row, scores[:n])
	for i, score := range scores[:n] {
		c.scores[c.lo+row+i] = float32(score)
	}
	x := view.Batch[float32]{Data: c.x, Count: 1, Len: len(c.x) / c.Dim, Dim: c.Dim}
	c.eachItem(row, n, func(item, lo, hi int) { gradient.Dots(c.path, c.dots[lo:hi], &x, lo-c.lo, c.dyOf(item)) })
}

// hiddenLayer fills x and hidden for as many positions as there are scores.
func (c *backward) hiddenLayer(row int, scores []float64) {
	var offsets [side]int
	x := c.x[row*c.Dim:]
	if !c.contiguous {
		read.Listed(c.path, x, &c.b, c.kept[c.lo+row:][:len(scores)], 0, c.Dim)
	}
	c.score(c.path, scores, matrix{c.hidden[row*c.width:], c.width}, rowsApart(x, len(scores), c.Dim, offsets[:]))
}

// eachItem visits the items that n positions of the chunk belong to. Those of an item are c.kept[lo:hi].
func (c *backward) eachItem(row, n int, visit func(item, lo, hi int)) {
	lo, end := c.lo+row, c.lo+row+n
	next, _ := slices.BinarySearch(c.starts, lo+1)
	for ; lo < end; next++ {
		if hi := min(c.starts[next], end); lo < hi {
			visit(next-1, lo, hi)
			lo = hi
		}
	}
}

func (c *backward) dyOf(item int) []float32 { return c.dy[(c.first+item)*c.Dim:][:c.Dim] }

// byInputs takes the gradients of n scores back through tanh, and then to their positions.
func (c *backward) byInputs(row, n int) {
	if len(c.kept) > c.chunkSize { // later chunks have overwritten this one's hidden layer
		var scores [side]float64
		c.hiddenLayer(row, scores[:n])
	}
	hidden, partials := c.hidden[row*c.width:], c.partials[2*row/side*c.width:]
	for unit := 0; unit < c.width; unit += mostStrips * strip {
		wavg.On(c.path).TanhBackward(&loop.TanhBackward{
			Hidden: &hidden[unit], Rows: n, Strips: min(mostStrips, (c.width-unit)/strip), Stride: c.width,
			V: &c.v[unit], DScores: &c.dscores[c.lo+row], Sample: &c.sample[unit],
			Packed: &c.dhidden.from(unit/strip, row).values[0], PackedStride: c.dhidden.stride,
			DBias: &partials[unit], DV: &partials[c.width+unit],
		})
	}
	if c.grads.X != nil {
		c.byValues(row, n)
	}
}

// byValues writes dx = weight·dy + dhidden·W for n positions.
func (c *backward) byValues(row, n int) {
	stride := arith.RoundUp(c.Dim, strip)
	buffer := workerBuffers.Get(strip + arith.RoundUp(n, tile)*stride)
	defer workerBuffers.Put(buffer)
	dx := matrix{aligned(buffer.Values), stride}
	c.eachItem(row, n, func(item, lo, hi int) {
		shares := gradient.Shares{Values: c.shares, Total: c.totals[item]}
		shares.Spread(c.path, dx.values[(lo-c.lo-row)*stride:], stride, lo, hi, c.dyOf(item))
	})
	var offsets [side]int
	dhidden, positions := rowsApart(c.hidden[row*c.width:], n, c.width, offsets[:]), c.kept[c.lo+row:][:n]
	if first, adjacent := read.Adjacent(positions); adjacent == len(dhidden.offsets) && stride == c.Dim { // whole tiles and strips need no copy
		multiply(c.path, matrix{c.grads.X[first*stride:], stride}, dx, dhidden, c.byChannels, c.Units, stride/strip)
		return
	}
	multiply(c.path, dx, dx, dhidden, c.byChannels, c.Units, stride/strip)
	for i, position := range positions {
		view.Copy(c.grads.X[position*c.Dim:][:c.Dim], dx.values[i*stride:][:c.Dim])
	}
}

// addPartials adds the chunk's sums of dbias and dv to the totals, in the order of their positions.
func (c *backward) addPartials() {
	for row := 0; row < c.hi-c.lo; row += side {
		partials := c.partials[2*row/side*c.width:]
		update.Carry(c.path, c.dbias, partials)
		update.Carry(c.path, c.dv, partials[c.width:])
	}
}

// isFaint reports whether the terms of the chunk's dW are likely to be subnormal, which would make float32 very slow.
func (c *backward) isFaint() bool {
	size := float64(view.LargestSize(c.x[:min(c.Dim, side)])) * float64(view.LargestSize(c.dscores[c.lo:c.hi]))
	return 0 < size && size < 0x1p-108
}

// byWeights adds the chunk's xᵀ·dhidden to n channels of dw.
func (c *backward) byWeights(channel, n int) {
	const (
		depth  = 4 * side      // positions whose products are added in float32
		stride = depth + strip // spreads the rows over the sets of the cache
	)
	buffer := workerBuffers.Get(strip + side*stride + (side+1)*c.width)
	defer workerBuffers.Put(buffer)
	room := aligned(buffer.Values)
	columns, zeros, sums := room[:side*stride], room[side*stride:][:c.width], room[side*stride+c.width:]
	view.Clear(zeros)
	var offsets [side]int
	transposed := rowsApart(columns, n, stride, offsets[:])
	for row := 0; row < c.hi-c.lo; row += depth {
		rows := min(depth, c.hi-c.lo-row)
		wavg.On(c.path).RowsToColumns(&loop.Transposition{Rows: &c.x[row*c.Dim+channel], Columns: &columns[0], Count: rows, Len: n, RowStride: c.Dim, Stride: stride})
		if c.faint {
			multiplyPrecisely(c.path, matrix{sums, c.width}, zeros, transposed, c.dhidden.from(0, row), rows, c.width/strip)
		} else {
			multiply(c.path, matrix{sums, c.width}, matrix{zeros, 0}, transposed, c.dhidden.from(0, row), rows, c.width/strip)
		}
		update.Carry(c.path, c.dw[channel*c.width:][:n*c.width], sums)
	}
}
