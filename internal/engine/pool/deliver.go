package pool

import (
	"slices"

	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

// deliverResults writes the results to the tile's place in the job's outputs.
func (t *tile) deliverResults() {
	first := t.item*t.b.Dim + t.channel
	for i := 0; t.args.Rare && i < t.items; i++ {
		if t.hasRare(i) {
			i = t.fallBack(i, first)
		}
	}
	copy(t.dst[first:], t.result[:t.args.Outputs])
	if t.second != nil {
		copy(t.second[first:], t.secondResult[:t.args.Outputs])
	}
}

// fallBack has package f64 replace the rare results of the tile's i-th item, and of the items after it up to one that has none,
// whose index it returns. Package f64 writes to the job's outputs, where the tile's start at first.
func (t *tile) fallBack(i, first int) (end int) {
	lo, hi := t.channels, 0 // the channels that hold all those results
	for end = i; end < t.items && t.hasRare(end); end++ {
		for c, result := range t.outputsOf(&t.result, end) {
			if isRare(result) {
				lo, hi = min(lo, c), max(hi, c+1)
			}
		}
	}
	f64.PoolTask(t.path, t.dst, t.second, &t.b, &t.formula, t.task(i, end, lo, hi))
	for at := i * t.channels; at < end*t.channels; at++ {
		if !isRare(t.result[at]) {
			continue
		}
		t.result[at] = t.dst[first+at]
		if t.second != nil {
			t.secondResult[at] = t.second[first+at]
		}
	}
	return end
}

// task is channels lo to hi of items i to end, all counted within the tile.
func (t *tile) task(i, end, lo, hi int) parallel.Task {
	return parallel.Task{Item: t.item + i, End: t.item + end, Channel: t.channel + lo, Channels: hi - lo, Threads: t.threads}
}

// outputsOf is the entries that the tile's i-th item has in a plane.
func (t *tile) outputsOf(p *loop.Plane[float32], i int) []float32 {
	return p[i*t.channels:][:t.channels]
}

// hasRare reports whether a result of the tile's i-th item is rare.
func (t *tile) hasRare(i int) bool {
	return slices.ContainsFunc(t.outputsOf(&t.result, i), isRare)
}

func isRare(result float32) bool { return result != result }
