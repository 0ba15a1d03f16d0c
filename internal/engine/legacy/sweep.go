package legacy

import (
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

// Len is cut into parts, which threads can share and whose folds are merged in order.
// Parts are cut into segments, one assembly call each. Both cuts depend on Len and Dim alone, so no result depends on threads.
const (
	segmentLanes    = 64 << 10
	segmentsPerPart = 4 // at least
	maxParts        = 32
	minLanes        = 16 // what a few channels, or a short row, cost as much as
)

// cachedValues is roughly the most that a batch can hold and still come from cache.
const cachedValues = 4 << 20

func lanesPerPosition(dim int) int {
	if dim == 1 {
		return 1
	}
	return min(max(dim, minLanes), loop.MaxOutputs)
}

// segmentLength is a multiple of the positions that a loop adds up in float32.
func segmentLength(dim int) int { return segmentLanes / lanesPerPosition(dim) &^ 15 }

func partLength(length, dim int) int {
	segment := segmentLength(dim)
	return segment * max(segmentsPerPart, divideUp(divideUp(length, segment), maxParts))
}

func (j *job) inOneSegment() bool {
	return j.b.Len <= segmentLanes && j.b.Len*lanesPerPosition(j.b.Dim) <= segmentLanes
}

// A source is what a sweep reads as X.
type source int

const (
	fromData    source = iota
	fromDst            // of Data's shape, with no weights
	fromWeights        // one channel, with the mask applied
)

// sweep runs a loop along the whole of the tile's data.
func (t *tile) sweep(l sweepLoop) { t.sweepOf(fromData, l) }

func (t *tile) sweepOf(from source, l sweepLoop) {
	length, dim := t.b.Len, t.b.Dim
	if t.columns.stride > 0 {
		t.aimAtColumns(from)
		l(t.path, &t.args)
		return
	}
	if t.inOneSegment() && !t.packs() {
		t.aim(from, 0, length, false)
		l(t.path, &t.args)
		return
	}
	size := partLength(length, dim)
	parts := divideUp(length, size)
	if threads := min(parts, t.threads(t.kernel.cost)); threads > 1 {
		done := make([]*tile, parts)
		parallel.Do(threads, parts, func(lo, hi int) {
			for part := lo; part < hi; part++ {
				done[part] = t.partApart(from, l, part*size, size)
			}
		})
		t.part(from, l, 0, 0)
		for _, part := range done {
			t.merge(l, part)
		}
		return
	}
	t.part(from, l, 0, size)
	for part := 1; part < parts; part++ {
		t.merge(l, t.partApart(from, l, part*size, size))
	}
}

// part starts the folds afresh, and sweeps up to n positions from first on.
func (t *tile) part(from source, l sweepLoop, first, n int) {
	if t.packs() {
		t.packedPart(from, l, first, min(n, t.length(t.item)-first))
		return
	}
	n = min(n, t.b.Len-first)
	for done, segment := 0, segmentLength(t.b.Dim); done < max(n, 1); done += segment {
		t.aim(from, first+done, min(segment, n-done), done > 0)
		l(t.path, &t.args)
	}
}

// partApart sweeps a part in a tile of its own.
func (t *tile) partApart(from source, l sweepLoop, first, n int) *tile {
	apart := newTile(&t.job, t.kernel)
	apart.place, apart.args.Coefficients, apart.args.Params = t.place, t.args.Coefficients, t.args.Params
	apart.part(from, l, first, n)
	return apart
}

func (t *tile) merge(l sweepLoop, part *tile) {
	t.args.Merge = &part.args.Folds
	l(t.path, &t.args)
	t.args.Merge = nil
	part.release()
}

// aim points the arguments at n positions from first on. A tile of several items is always taken whole.
func (t *tile) aim(from source, first, n int, resume bool) {
	b, a := &t.b, &t.args.Span
	position := t.item*b.Len + first
	start := position*b.Dim + t.channel
	a.Items, a.Len, a.Channels, a.Dim = t.count, n, t.channels, b.Dim
	a.Origin, a.Resume, a.Significant = float32(first), resume, t.significant()
	a.Ahead, a.FromMemory = t.count*n, len(b.Data) > cachedValues // rows prefetch the next tile or segment
	if a.Lengths = nil; t.hasLengths() {
		a.Lengths = &t.lengths[0]
		if !t.measured {
			t.cutLengths(first, n)
		}
	}
	if len(t.dst) == len(b.Data) {
		a.Out = &t.dst[start]
	}
	if t.second != nil {
		a.Second = &t.second[start]
	}
	switch from {
	case fromData:
		a.X, a.Weights = &b.Data[start], t.weightsAt(position, t.count*n)
	case fromDst:
		a.X, a.Weights = a.Out, nil
	case fromWeights:
		a.X, a.Weights, a.Channels, a.Dim = t.weightsAt(position, t.count*n), nil, 1, 1
	}
}
