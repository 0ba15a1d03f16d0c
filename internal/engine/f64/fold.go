package f64

import (
	"math"
	"sync"

	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

// A fold gathers a block into some planes of a partial.
type fold struct {
	planes      []loop.Reduction64
	run         func(k *block)
	weightsOnly bool // it does not look at the values
	writes      destination
}

// A destination is where a fold writes a number for each value.
type destination uint8

const (
	nowhere  destination = iota
	toRoom               // the reader's
	toMapped             // the tile's
)

// partLen is the most positions that are folded into one partial. Longer items are halved, which keeps their error small.
func partLen(dim int) int { return 16 * blockLen(dim) }

// fold makes one pass over the tile, which sets the fold's planes of its partial.
func (t *tile[F]) fold(f *fold, w weighting) {
	t.foldBlocks(&t.reader, &t.partial, f, w, 0, t.blocks(), t.task.Threads)
}

var idlePartials = sync.Pool{New: func() any { return new(loop.Partial64) }}

// foldBlocks folds blocks lo to hi. The order of the additions does not depend on the threads.
func (t *tile[F]) foldBlocks(r *reader[F], into *loop.Partial64, f *fold, w weighting, lo, hi, threads int) {
	if hi-lo == 1 || (hi-lo)*t.blockLen <= partLen(t.batch.Dim) {
		for index := lo; index < hi; index++ {
			r.load(t, index, !f.weightsOnly || hi == 1) // a lone block stays at hand for the next pass
			r.weigh(t, w)
			r.args.Partial, r.args.Fresh = into, index == lo
			switch f.writes {
			case nowhere:
				f.run(&r.block)
			case toRoom:
				r.args.Out = r.roomFor(t.width)
				f.run(&r.block)
			case toMapped:
				t.writeMapped(r, f)
			}
		}
		return
	}
	middle, later := (lo+hi)/2, idlePartials.Get().(*loop.Partial64)
	if threads > 1 {
		parallel.Do(2, 2, func(half, _ int) {
			if half == 0 {
				t.foldBlocks(r, into, f, w, lo, middle, threads/2)
				return
			}
			own := borrowReader[F]()
			t.foldBlocks(own, later, f, w, middle, hi, threads-threads/2)
			own.release()
		})
	} else {
		t.foldBlocks(r, into, f, w, lo, middle, 1)
		t.foldBlocks(r, later, f, w, middle, hi, 1)
	}
	for _, plane := range f.planes {
		merge(plane, into[plane][:t.width], later[plane][:t.width])
	}
	idlePartials.Put(later)
}

// merge combines each entry of own with that of other.
func merge(plane loop.Reduction64, own, other []float64) {
	for i, x := range other {
		switch plane {
		case loop.Greatest:
			own[i] = max(own[i], x)
		case loop.Least:
			own[i] = min(own[i], x)
		case loop.AllBits:
			own[i] = math.Float64frombits(math.Float64bits(own[i]) & math.Float64bits(x))
		case loop.AnyBits:
			own[i] = math.Float64frombits(math.Float64bits(own[i]) | math.Float64bits(x))
		default:
			own[i] += x
		}
	}
}
