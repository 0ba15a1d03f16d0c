package pool

import (
	"slices"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

// A reader holds the block that a fold reads, and the memory for whatever cannot be read where it lies.
type reader struct {
	block loop.Block
	held  bool // block is the whole tile

	lent                             *scratch.Buffer[uint64] // holds the bitmap; the helpers of a long item share that, and leave this nil
	widened, gates, repeated, filled buffer
	transposed                       struct{ x, second, weights buffer }
	rankedTo, ranked                 int // how many bits of the bitmap have been counted, and how many of those are set
}

// A buffer grows to the size of a block, and no further.
type buffer []float32

// room is n arbitrary values, and capacity for whole vectors past them.
func (b *buffer) room(n int) []float32 {
	const slack = 2 * minLanes * loop.PackedPositions
	if cap(*b) < n+slack {
		*b = slices.Grow((*b)[:0], n+slack)
	}
	return (*b)[:n]
}

// cachedValues is roughly the most that a batch can hold and still come from cache.
const cachedValues = 4 << 20

// whole is the block of a tile that fits one.
func (t *tile) whole() *loop.Block {
	if !t.held {
		if t.held = true; t.layout == sideBySide {
			t.transpose()
		} else if k := t.read(0, t.length); t.items > 1 {
			if k.Items, k.Len = t.items, t.b.Len; t.ragged && k.Runs == nil {
				k.Runs = &t.runs[0]
			}
		}
	}
	return &t.block
}

// itemsAtOnce is how many short items to read at a time, a multiple of some power of two.
// What is copied for the sake of their holes then stays in the first cache until it is used.
func (t *tile) itemsAtOnce(multiple int) int {
	const room = 3 << 10
	if !t.holes {
		return t.items
	}
	return max(fit(room, t.b.Len*t.b.Dim)&-multiple, multiple)
}

// readItems makes a block of up to n of the tile's items, which have no runs, from the i-th on.
func (t *tile) readItems(i, n int) *loop.Block {
	n = min(n, t.items-i)
	k := t.read(i*t.b.Len, n*t.b.Len)
	k.Items, k.Len, k.Output, k.Origin = n, t.b.Len, i*t.channels, 0
	return k
}

// read makes a block of n of the tile's positions, after those that are done.
func (t *tile) read(done, n int) *loop.Block {
	k, dim, first := &t.block, t.b.Dim, t.first+done
	k.Items, k.Len, k.Channels, k.Stride, k.SideStride, k.Ahead = 1, n, t.channels, dim, dim, min(n, blockLanes)
	k.Runs, k.Offsets, k.Weights, k.Kept, k.Output = nil, nil, nil, nil, 0
	k.Origin, k.AlongRows, k.LaneWeights, k.Resume, k.FromMemory = float32(done), t.layout == alongRows, false, false, false
	if n == 0 {
		return k
	}
	start := first*dim + t.channel
	if t.second != nil {
		k.Second = &t.second[start]
	}
	if t.out != nil {
		k.Out = &t.out[start]
	}
	if t.rereads {
		k.X = k.Out
		return k
	}
	if x := t.floats; t.contiguous {
		k.X, k.FromMemory = &x[start], len(x) > cachedValues && t.channels == dim
		k.Ahead = min(k.Ahead, len(x)-(first+n)*dim) // to prefetch a page that is not mapped is slow
	} else {
		x = t.widened.room(n * t.channels)
		read.Positions(t.path, x, &t.b, first, first+n, t.channel, t.channels)
		k.X, k.Stride = &x[0], t.channels
	}
	switch {
	case !t.holes && t.weights == nil:
	case t.gated:
		k.Bits = t.bitmap.from(first - t.origin)
	case t.filler == nextKept:
		t.closeUp(k, first)
	case t.fills():
		t.fill(k, first)
	case t.layout == packed || t.layout == sideBySide:
		k.Weights, k.LaneWeights = t.laneWeights(first, n), true
	default:
		k.Weights = &t.weightsAt(first, n)[0]
	}
	return k
}

// weightsAt gives the weights of n positions of the batch from first on, with 0 for holes. They are nil if all are 1.
func (t *tile) weightsAt(first, n int) []float32 {
	if !t.holes {
		if t.weights == nil {
			return nil
		}
		return t.weights[first:][:n]
	}
	return t.gate(first, n, 1)
}

// gate gives the weight of each of n positions from first on, dim times, with 0 for holes. Weights of the job's need a dim of 1.
func (t *tile) gate(first, n, dim int) []float32 {
	gates := t.gates.room(n * dim)
	var args loop.Gates
	t.bitmap.aim(&args.Masked, after(unsafe.SliceData(t.weights), first), first-t.origin, n, dim)
	args.Dst, args.Floor = &gates[0], float32(noFloor)
	wavg.On(t.path).Gates(&args)
	return gates
}

// laneOffsets holds, for each Dim, the position to which each value of a pack belongs, and laneBits that position's bit.
var laneOffsets, laneBits = func() (offsets [minLanes][minLanes * loop.PackedPositions]int32, bits [minLanes][minLanes * loop.PackedPositions]uint32) {
	for dim := 2; dim < minLanes; dim++ {
		for i := range dim * loop.PackedPositions {
			offsets[dim][i], bits[dim][i] = int32(i/dim), loop.LaneBit<<(i/dim)
		}
	}
	return offsets, bits
}()

// laneWeights gives each value of n positions from first on the weight of its position.
func (t *tile) laneWeights(first, n int) *float32 {
	if t.weights == nil {
		return &t.gate(first, n, t.b.Dim)[0]
	}
	weights := t.weightsAt(first, n)
	if t.b.Dim == 1 {
		return &weights[0]
	}
	if !t.holes { // the loop reads past the end
		own := t.gates.room(len(weights))
		copy(own, weights)
		weights = own
	}
	dst := &t.repeated.room(len(weights) * t.b.Dim)[0]
	wavg.On(t.path).Repeat(&loop.Repeat{Dst: dst, Weights: &weights[0], Offsets: &laneOffsets[t.b.Dim][0], N: len(weights), Dim: t.b.Dim})
	return dst
}

// rereadOutput has later folds read, with no weights, what the last one has stored.
func (t *tile) rereadOutput() {
	k := &t.block
	t.rereads, k.X, k.Stride, k.Weights = true, k.Out, k.SideStride, nil
}

// after is the pointer n values on in a stream, or nil if the block has no such stream.
func after(stream *float32, n int) *float32 {
	if stream == nil {
		return nil
	}
	return (*float32)(unsafe.Add(unsafe.Pointer(stream), 4*n))
}
