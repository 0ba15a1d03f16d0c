package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// outputs is how many entries of a plane are in use.
func (t *tile) outputs() int { return t.items * t.channels }

// output is the entry that belongs to a channel of the tile's i-th item.
func (t *tile) output(i, channel int) int {
	if t.layout == sideBySide {
		return channel*t.items + i
	}
	return i*t.channels + channel
}

// toResults aims a loop that finishes planes at the tile's results.
func (t *tile) toResults() loop.Results {
	return loop.Results{Result: &t.results, Outputs: t.outputs()}
}

// forEveryOutput is the divisor plane with one number throughout.
func (t *tile) forEveryOutput(number float64) *loop.Plane[float64] {
	wavg.On(t.path).Broadcast(&loop.Broadcast{Dst: &t.divisor, Numbers: &number, Items: 1, Channels: t.outputs()})
	return &t.divisor
}

// forEachOutput is a plane in which each output has the number of its item.
func (t *tile) forEachOutput(numbers *loop.Plane[float64]) *loop.Plane[float64] {
	switch {
	case t.channels == 1:
		return numbers
	case t.layout == sideBySide:
		for channel := range t.channels {
			copy(t.divisor[t.output(0, channel):], numbers[:t.items])
		}
	default:
		wavg.On(t.path).Broadcast(&loop.Broadcast{Dst: &t.divisor, Numbers: &numbers[0], Items: t.items, Channels: t.channels})
	}
	return &t.divisor
}

// counts is how many positions each output keeps.
func (t *tile) counts() *loop.Plane[float64] {
	if t.counted {
		return t.forEachOutput(&t.totals)
	}
	return t.forEveryOutput(float64(t.b.Len))
}

// toLanes readies a plane that a later fold reads, which in a packed tile has more lanes than outputs.
func (t *tile) toLanes(p *loop.Plane[float32]) {
	for filled := t.b.Dim; t.layout == packed && filled < loop.PackedPositions*t.b.Dim; filled *= 2 {
		copy(p[filled:], p[:filled])
	}
}

// deliver writes the results to the tile's place in an output of Count×Dim values.
func (t *tile) deliver(dst []float32) { t.deliverFrom(&t.results, dst) }

func (t *tile) deliverFrom(results *loop.Plane[float32], dst []float32) {
	dst = dst[t.item*t.b.Dim+t.channel:][:t.items*t.channels]
	if t.layout != sideBySide || t.channels == 1 {
		copy(dst, results[:])
		return
	}
	for channel := range t.channels {
		for i, x := range results[t.output(0, channel):][:t.items] {
			dst[i*t.channels+channel] = x
		}
	}
}

// deliverStored completes what a fold has stored for each value: it is 0 outside the runs.
func (t *tile) deliverStored() {
	if t.layout == sideBySide {
		t.transposeBack()
		return
	}
	for i := 0; t.ragged && i < t.items; i++ {
		lo, hi := t.b.Span(t.item + i)
		first := t.origin + t.runs[i].First
		t.clearStored(lo, first)
		t.clearStored(first+t.runs[i].Len, hi)
	}
}

func (t *tile) clearStored(lo, hi int) {
	dim := t.b.Dim
	if t.channels == dim {
		view.Clear(t.out[lo*dim : hi*dim])
		return
	}
	for position := lo; position < hi; position++ {
		clear(t.out[position*dim+t.channel:][:t.channels])
	}
}

// markAllRare leaves every output to a careful fold.
func (t *tile) markAllRare() {
	for i := range t.results[:t.outputs()] {
		t.results[i] = float32(math.NaN())
	}
}
