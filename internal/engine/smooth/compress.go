package smooth

import (
	"sync"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// Steps move in a loop that has no branch on a flag. Long runs of them, and the last few, are copied run by run.

// moves has the table for each number of channels that divides eight values.
type moves [5][]loop.Move

var (
	makeTables         sync.Once
	packing, spreading moves
)

func hasTable(dim int) bool { return dim <= 4 && dim != 3 }

// table is nil if there is none for dim. The tables are made when they are first needed.
func (m *moves) table(dim int) *uint8 {
	if !hasTable(dim) {
		return nil
	}
	makeTables.Do(func() {
		for _, dim := range []int{1, 2, 4} {
			for kept := range 256 {
				for group := range dim {
					pack, _ := movesFor(kept>>(group*8/dim), dim)
					_, spread := movesFor(kept>>((dim-1-group)*8/dim), dim)
					packing[dim], spreading[dim] = append(packing[dim], pack), append(spreading[dim], spread)
				}
			}
		}
	})
	return &m[dim][0].From[0]
}

// loopSteps is how many of some steps the loop moves.
func loopSteps(dim int, kept bitmap, steps int) int {
	const copyCost = 256 // the loop moves so many values in the time that it takes to start a copy
	if hasTable(dim) || kept.gaps()*copyCost > steps*max(dim, lineFloats) {
		return steps &^ 7
	}
	return 0
}

// movesFor makes those of eight values whose steps have the low bits of kept.
func movesFor(kept, dim int) (pack, spread loop.Move) {
	borrowed := dim * (^kept & 1) // a first step that is missing repeats one from before the eight
	n := 0
	for step := range len(pack.From) / dim {
		isKept := kept>>step&1 != 0
		if isKept {
			n += dim
		}
		for c := range dim {
			if spread.From[step*dim+c] = uint8(borrowed + n - dim + c); isKept {
				pack.From[n-dim+c] = uint8(step*dim + c)
			}
		}
	}
	pack.Kept, spread.Kept, spread.Reach = uint8(n), uint8(n), uint8(n+borrowed)
	return pack, spread
}

// compress moves the kept ones of so many steps of x to the start of dst, and counts them. dst may start at x or before it.
func compress(path isa.Path, dst, x []float32, dim int, kept bitmap, steps int) (n int) {
	done := loopSteps(dim, kept, steps)
	if done > 0 {
		wavg.On(movePath(path, dim)).Compress(&loop.Packing{
			Packed: &dst[0], Spread: &x[0], Kept: (*uint8)(unsafe.Pointer(&kept[0])), Moves: packing.table(dim), Bytes: done / 8, Dim: dim,
		})
	}
	n = kept.count(0) - kept.count(done)
	for lo := kept.next(keptStep, done); lo < steps; {
		hi := min(kept.next(missingStep, lo), steps)
		view.Copy(dst[n*dim:][:(hi-lo)*dim], x[lo*dim:hi*dim])
		n, lo = n+hi-lo, kept.next(keptStep, hi)
	}
	return n
}

// expand undoes compress in place, for so many steps of s from first on. Their outputs are the last of the packed ones at the start of s.
// A missing step repeats the one before it, and there must be one.
func expand(path isa.Path, s []float32, first, packed, dim int, kept bitmap, steps int) {
	byLoop := loopSteps(dim, kept, steps)
	for end := steps; end > byLoop; {
		start := max(kept.after(missingStep, end), byLoop)
		run := end - start
		if run == 0 {
			start--
		}
		size := (end - start) * dim
		view.Copy(s[(first+start)*dim:][:size], s[packed*dim-size:][:size])
		packed, end = packed-run, start
	}
	if byLoop > 0 {
		wavg.On(movePath(path, dim)).Expand(&loop.Packing{
			Packed: &s[packed*dim-1], Spread: &s[(first+byLoop)*dim-1], Kept: (*uint8)(unsafe.Add(unsafe.Pointer(&kept[0]), byLoop/8-1)),
			Moves: spreading.table(dim), Bytes: byLoop / 8, Dim: dim,
		})
	}
}
