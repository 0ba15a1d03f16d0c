package pool

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

// A call runs one generated loop.
type call func(isa.Path, *loop.Fold)

// A long item is cut into parts, which threads can share, and a part into blocks.
// Both cuts depend on the item alone, and the parts are merged in order, so no result depends on threads.
const (
	leastPart = 256 << 10 // lanes
	mostParts = 32
)

// fold gathers all of the tile's positions into its planes.
func (t *tile) fold(f call) {
	if !t.isLong() {
		f(t.path, &t.args)
		return
	}
	size := t.partLen()
	if t.threads > 1 && size < t.end-t.first {
		t.shareParts(f, size)
		return
	}
	t.foldPart(f, t.first, size)
	for lo := t.first + size; lo < t.end; lo += size {
		helper := t.helper()
		helper.foldPart(f, lo, size)
		t.merge(f, helper)
	}
}

// partLen is a whole number of blocks.
func (t *tile) partLen() int {
	if t.isRanked() && t.holes { // a rank depends on all the holes before it
		return t.end - t.first
	}
	blocks := arith.DivideUp(t.end-t.first, t.blockLen)
	return t.blockLen * max(arith.DivideUp(leastPart, t.blockLen*lanesPerPosition(t.b.Dim)), arith.DivideUp(blocks, mostParts))
}

func (t *tile) shareParts(f call, size int) {
	tiles := []*tile{t}
	for len(tiles)*size < t.end-t.first {
		tiles = append(tiles, t.helper())
	}
	parallel.Do(t.threads, len(tiles), func(lo, hi int) {
		for part := lo; part < hi; part++ {
			tiles[part].foldPart(f, t.first+part*size, size)
		}
	})
	for _, helper := range tiles[1:] {
		t.merge(f, helper)
	}
}

// foldPart starts the planes afresh, and gathers up to n positions from first on.
func (t *tile) foldPart(f call, first, n int) {
	for lo, end := first, first+min(n, t.end-first); lo < end; lo += t.blockLen {
		t.readBlock(lo, min(lo+t.blockLen, end))
		t.args.Resume = lo > first
		f(t.path, &t.args)
	}
}

// helper is a tile that reads what t does, with its coefficients, and has planes of its own.
func (t *tile) helper() *tile {
	h := idleTiles.Get().(*tile)
	h.plan, h.args.Coefficients, h.args.Planes, h.args.Part = t.plan, t.args.Coefficients, h.own, nil
	return h
}

// merge adds a helper's planes to the tile's, and releases it.
func (t *tile) merge(f call, helper *tile) {
	helper.args.Planes, helper.args.Part = t.own, &helper.own
	f(t.path, &helper.args)
	helper.release()
}
