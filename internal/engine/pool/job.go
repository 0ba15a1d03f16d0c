// Package pool folds batches along Len, for every kernel but the weighted sum of many channels.
//
// A call is cut into tiles (job.go, tile.go). A kernel takes each tile through four stages:
//
//  1. Read: its kept positions become blocks of float32, laid out to fill the lanes (kept.go, read.go, fill.go, close_up.go, transpose.go).
//  2. Fold: a generated loop gathers the blocks into a partial, which has planes of one entry for each output (fold.go).
//  3. Merge: the partials of a long item's parts are merged in order, whichever thread made them (fold.go).
//  4. Finish: another loop turns the planes into results (finish.go). Those that it cannot vouch for are rare,
//     and a careful fold of the same tile settles them.
//
// A plain vector needs no tile (vector.go).
// Kernels that work out a weight for each position take a few items at a time (group.go).
// But for bitmap.go and weights.go, each of the other files belongs to one family of kernels.
package pool

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// A job is what a checked call reads and writes, besides its batch.
type job struct {
	path    isa.Path
	dst     []float32 // Count×Dim
	out     []float32 // in place of dst, one for each value
	weights []float32 // one for each position, or nil
	second  []float32 // a second input, one for each value, or nil
	filler  filler    // of the holes
	serial  bool      // use no other goroutine, as the caller is already one of several

	accumulates bool // in place of dst, the kernel merges into an accumulator
}

// A kernel is one way to pool, with coefficients of type C.
type kernel[C any] struct {
	traits
	pool func(t *tile, c C)
}

// traits are what the engine must know of a kernel to cut and to read a batch.
type traits struct {
	cost      parallel.Cost
	shortRows int  // rows shorter than this are laid side by side
	uncounted bool // it has no use for the number of kept positions
}

// The lengths of row below which laying them side by side pays: if weights must be moved too, for few terms, and for many.
const shortWeightedRows, shortLightRows, shortHeavyRows = 16, loop.ColumnBlock + 1, 64

// light are the traits of a kernel that is bound by memory.
var light = traits{cost: lightCost, shortRows: shortLightRows}

// lightCost is a constant, because a kernel that reads a field of a variable is built at run time, and so linked into every program.
const lightCost parallel.Cost = 40

func heavy(cost parallel.Cost) traits { return traits{cost: cost, shortRows: shortHeavyRows} }

// run does a job, and returns its output.
// An exported function that calls it must not be inlined into another package, or the compiler moves b to the heap.
func (k *kernel[C]) run(j job, b *view.Batch[float32], c C) []float32 {
	if len(j.dst)+len(j.out) > 0 || j.accumulates {
		if threads := parallel.Threads(b.Effort(), k.cost*parallel.Cost(b.Dim)); threads > 1 && !j.serial {
			k.share(j, *b, c, threads)
		} else {
			k.tiles(&j, b, c, place{0, b.Count, 0, b.Dim}, 1)
		}
	}
	if j.out != nil {
		b.ClearGaps(j.out, b.Dim)
		return j.out
	}
	return j.dst
}

// share gives each thread items of about equal size. An item that would outlast the rest comes last, and its parts are shared.
func (k *kernel[C]) share(j job, b view.Batch[float32], c C, threads int) {
	strips := divideUp(b.Dim, loop.MaxOutputs)
	shares, giants := b.Shares(2*parallel.SharesPerThread*threads/strips, 2*leastPart/lanesPerPosition(b.Dim))
	parallel.Do(threads, len(shares)*strips, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			items, channel := shares[i/strips], i%strips*loop.MaxOutputs
			k.tiles(&j, &b, c, place{items[0], items[1] - items[0], channel, min(loop.MaxOutputs, b.Dim-channel)}, 1)
		}
	})
	for _, item := range giants {
		k.tiles(&j, &b, c, place{item, 1, 0, b.Dim}, threads)
	}
}

// tiles pools some of the outputs, tile by tile.
func (k *kernel[C]) tiles(j *job, b *view.Batch[float32], c C, all place, threads int) {
	t := idleTiles.Get().(*tile)
	t.start(j, b, &k.traits, threads)
	for item, end := all.item, all.item+all.items; item < end; item += t.items {
		for channel := all.channel; channel < all.channel+all.channels; channel += loop.MaxOutputs {
			t.take(item, end-item, channel)
			k.pool(t, c)
		}
	}
	t.release()
}

func divideUp(n, by int) int { return (n + by - 1) / by }
