package pool

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

// A partial is what a family gathers of some positions, in planes, beside the coefficients that it gathers them with.
type partial[P any] interface {
	*P
	// fold starts the planes from a block or, if the block resumes, adds it to them.
	fold(path isa.Path, k *loop.Block)
	// merge adds n outputs of another partial, from the given one on, to the first n of this one.
	merge(other *P, from, n int)
}

// A long item is cut into parts, which threads can share, and a part into blocks.
// Both cuts depend on the item alone, so no result depends on threads.
const (
	leastPart = 256 << 10 // lanes
	maxParts  = 32
)

// rowsAbreast is how many short rows a light fold takes together.
const rowsAbreast = 4

// fold gathers all of a tile's kept positions into p.
func fold[P any, Partial partial[P]](t *tile, p Partial) {
	if t.layout == alongRows && t.holes && !t.ragged {
		for i, n := 0, t.itemsAtOnce(rowsAbreast); i < t.items; i += n {
			p.fold(t.path, t.readItems(i, n))
		}
		return
	}
	if t.layout != packed && (t.items > 1 || t.length <= t.segment) {
		p.fold(t.path, t.whole())
		return
	}
	blocks := divideUp(t.length, t.segment)
	size := t.segment * max(divideUp(leastPart, t.segment*lanesPerPosition(t.b.Dim)), divideUp(blocks, maxParts))
	parts := divideUp(t.length, size)
	if threads := min(t.threads, parts); threads > 1 {
		helpers := make([]*tile, parts)
		parallel.Do(threads, parts, func(lo, hi int) {
			for part := lo; part < hi; part++ {
				helpers[part] = foldApart(t, p, part*size, size)
			}
		})
		foldPart(t, p, 0, 0)
		for _, helper := range helpers {
			mergeFrom(helper, p)
		}
		return
	}
	foldPart(t, p, 0, size)
	for part := 1; part < parts; part++ {
		mergeFrom(foldApart(t, p, part*size, size), p)
	}
}

// foldPart starts p afresh, and gathers up to n positions after those that are done.
func foldPart[P any, Partial partial[P]](t *tile, p Partial, done, n int) {
	n = min(n, t.length-done)
	t.rankedTo, t.ranked = 0, 0
	for at := 0; at < max(n, 1); at += t.segment {
		k := t.read(done+at, min(t.segment, n-at))
		if k.Resume = at > 0; t.layout == packed {
			foldPacks(t, p, k)
		} else {
			p.fold(t.path, k)
		}
	}
	if t.layout == packed {
		for lanes := loop.PackedPositions * t.b.Dim / 2; lanes >= t.b.Dim; lanes /= 2 {
			p.merge(p, lanes, lanes)
		}
	}
}

// foldPacks sees a block of few channels as having loop.PackedPositions times as many. What is left over is a narrower pack.
func foldPacks[P any, Partial partial[P]](t *tile, p Partial, k *loop.Block) {
	dim, packs, rest := t.b.Dim, k.Len/loop.PackedPositions, k.Len%loop.PackedPositions
	lanes := loop.PackedPositions * dim
	k.Len, k.Channels, k.Stride, k.SideStride, k.Offsets = packs, lanes, lanes, lanes, &laneOffsets[dim][0]
	p.fold(t.path, k)
	if rest > 0 {
		k.X, k.Second, k.Out, k.Weights = after(k.X, packs*lanes), after(k.Second, packs*lanes), after(k.Out, packs*lanes), after(k.Weights, packs*lanes)
		k.Len, k.Channels, k.Origin, k.Resume = 1, rest*dim, k.Origin+float32(packs*loop.PackedPositions), true
		p.fold(t.path, k)
	}
}

// foldApart folds a part in a tile of its own.
func foldApart[P any, Partial partial[P]](t *tile, p Partial, done, n int) *tile {
	helper := idleTiles.Get().(*tile)
	helper.plan = t.plan
	own := partialOf[P](helper)
	*own = *p
	foldPart(helper, Partial(own), done, n)
	return helper
}

func mergeFrom[P any, Partial partial[P]](helper *tile, p Partial) {
	p.merge(partialOf[P](helper), 0, helper.channels)
	helper.release()
}

// The ways to merge one plane.

func mergeSum[E float32 | float64](p, other *loop.Plane[E], from, n int) {
	for i, x := range other[from:][:n] {
		p[i] += x
	}
}

func mergeMax[E float32 | int32 | uint32](p, other *loop.Plane[E], from, n int) {
	for i, x := range other[from:][:n] {
		p[i] = max(p[i], x)
	}
}

func mergeMin[E float32 | uint32](p, other *loop.Plane[E], from, n int) {
	for i, x := range other[from:][:n] {
		p[i] = min(p[i], x)
	}
}

func mergeOr(p, other *loop.Plane[uint32], from, n int) {
	for i, x := range other[from:][:n] {
		p[i] |= x
	}
}
