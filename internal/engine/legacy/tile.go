package legacy

import (
	"sync"

	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// A tile is up to loop.MaxOutputs neighbouring outputs of a job: a few whole items, or some channels of one.
// A kernel sweeps it once or twice while it is in cache, works on the planes, and delivers the results.
type tile struct {
	args loop.Sweep // first, for its alignment
	job
	place
	kernel *kernel

	lengths  loop.OldPlane[int32]
	measured bool      // lengths stand for the mask, in every sweep
	flagged  []float32 // a mask of flags, turned into weights
	holds    int       // which position of the batch flagged starts at, or −1

	columns columns
}

// A place is where a tile lies in its batch.
type place struct{ item, count, channel, channels int }

// A sweepLoop is a generated loop that takes a tile's arguments.
type sweepLoop = func(isa.Path, *loop.Sweep)

var idleTiles = sync.Pool{New: func() any { return new(tile) }}

func newTile(j *job, k *kernel) *tile {
	t := idleTiles.Get().(*tile)
	t.job, t.kernel, t.holds, t.columns.stride, t.measured = *j, k, -1, 0, false
	return t
}

func (t *tile) release() {
	t.job, t.args.Span = job{}, loop.Span{}
	idleTiles.Put(t)
}

// A tiling cuts a batch into tiles.
type tiling struct{ items, across int } // in one tile; tiles in one item

func (j *job) runTiles(k *kernel, threads int) {
	b := &j.b
	// A tile is a few microseconds of work, which keeps that of a kernel with two passes in cache.
	const duration = 4 << 20 // picoseconds
	size := max(b.Len*lanesPerPosition(b.Dim), minLanes)
	cut, tiles := tiling{b.Count, 1}, 1
	if j.canPack(k) {
		cut, tiles = tiling{1, 1}, b.Count
	} else if b.Count*b.Dim > fewOutputs || b.Count*size > flaggedSize {
		fit := min(duration/int(k.cost)/size, loop.MaxOutputs/b.Dim)
		if j.hasShortRows(k) {
			fit = (columnsSize/((b.Len+15)&^15) - minLanes) &^ 15
		} else if j.hasFlags() {
			fit = min(fit, flaggedSize/b.Len)
		}
		cut = tiling{max(1, fit), divideUp(b.Dim, loop.MaxOutputs)}
		tiles = divideUp(b.Count, cut.items) * cut.across
	}
	if threads == 1 || tiles < parallel.SharesPerThread*threads && b.Len > partLength(b.Len, b.Dim) {
		j.tiles(k, cut, 0, tiles) // any threads share each tile's parts
		return
	}
	whole := *j
	whole.serial = true
	parallel.Do(threads, tiles, func(lo, hi int) { whole.tiles(k, cut, lo, hi) })
}

// fewOutputs always fit in one tile.
const fewOutputs = 64

// flaggedSize is how many weights a tile of several items makes from flags, so that they stay in cache.
const flaggedSize = 16 << 10

func (j *job) tiles(k *kernel, cut tiling, lo, hi int) {
	t := newTile(j, k)
	for i := lo; i < hi; i++ {
		item, channel := i*cut.items, 0
		if cut.across > 1 {
			item, channel = i/cut.across, i%cut.across*loop.MaxOutputs
		}
		t.place = place{item, min(cut.items, j.b.Count-item), channel, min(loop.MaxOutputs, j.b.Dim-channel)}
		t.args.Outputs = t.count * t.channels
		if j.hasShortRows(k) {
			t.transpose()
		} else {
			t.measured = t.measure()
		}
		k.tile(t)
	}
	t.release()
}

// finish runs a loop over the tile's outputs.
func (t *tile) finish(l sweepLoop) { l(t.path, &t.args) }

// deliver runs a last loop over the outputs, has the kernel's reference redo those that it leaves NaN, and writes them to dst.
func (t *tile) deliver(l sweepLoop) {
	t.finish(l)
	t.deliverResults()
}

func (t *tile) deliverResults() {
	results := t.args.Result[:t.args.Outputs]
	if t.args.Rare {
		for i, x := range results {
			if x != x {
				t.redo(results[i:i+1], i)
			}
		}
	}
	copy(t.dst[t.item*t.b.Dim+t.channel:], results)
}

// redo gives the column of one output to the kernel's reference.
func (t *tile) redo(dst []float32, output int) {
	item, channel := t.item+output/t.channels, t.channel+output%t.channels
	j := t.items(item, 1)
	j.dst = dst
	if t.b.Dim > 1 {
		columns := scratch.Float32.Get(2 * t.b.Len)
		defer scratch.Float32.Put(columns)
		j.b.Data, j.b.Dim = gatherColumn(columns.Values[:t.b.Len], j.b.Data[channel:], t.b.Dim), 1
		if j.second != nil {
			j.second = gatherColumn(columns.Values[t.b.Len:], j.second[channel:], t.b.Dim)
		}
	}
	t.kernel.reference(j)
}

func gatherColumn(dst, x []float32, stride int) []float32 {
	for i := range dst {
		dst[i] = x[i*stride]
	}
	return dst
}
