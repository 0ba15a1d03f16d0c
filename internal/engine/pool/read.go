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
		t.read(0, t.length)
		if t.held = true; t.layout == sideBySide {
			t.transpose()
		} else if t.items > 1 {
			if t.block.Items, t.block.Len = t.items, t.b.Len; t.ragged {
				t.block.Runs = &t.runs[0]
			}
		}
	}
	return &t.block
}

// read makes a block of n of the tile's positions, after those that are done.
func (t *tile) read(done, n int) *loop.Block {
	k, dim, first := &t.block, t.b.Dim, t.first+done
	k.Items, k.Len, k.Channels, k.Stride, k.SideStride, k.Ahead = 1, n, t.channels, dim, dim, min(n, blockLanes)
	k.Runs, k.Offsets, k.Weights = nil, nil, nil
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
	if !t.holes && t.weights == nil {
		return k
	}
	if t.fills() {
		t.fill(k, first)
	} else if weights := t.weightsAt(first, n); dim > 1 && (t.layout == packed || t.layout == sideBySide) {
		k.Weights, k.LaneWeights = t.repeat(weights), true
	} else {
		k.Weights = unsafe.SliceData(weights)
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
	gates, bits := t.gates.room(n), t.bitmap.from(first-t.origin)
	if t.ranks {
		wavg.Ranks(t.path, &loop.Ranks{Dst: &gates[0], Bits: bits, N: n, Before: float32(t.keptBefore(first - t.origin))})
		return gates
	}
	args := loop.Gates{Dst: &gates[0], Bits: bits, N: n}
	if t.weights != nil {
		args.Values = &t.weights[first]
	}
	wavg.Gates(t.path, &args)
	return gates
}

// keptBefore counts the set bits before one. A fold asks for them in order, so it goes on from the last answer.
func (t *tile) keptBefore(bit int) int {
	if bit < t.rankedTo {
		t.rankedTo, t.ranked = 0, 0
	}
	t.rankedTo, t.ranked = bit, t.ranked+t.bitmap.count(t.rankedTo, bit)
	return t.ranked
}

// laneOffsets holds, for each Dim, the position to which each value of a pack belongs.
var laneOffsets = func() (offsets [minLanes][minLanes * loop.PackedPositions]int32) {
	for dim := 2; dim < minLanes; dim++ {
		for i := range dim * loop.PackedPositions {
			offsets[dim][i] = int32(i / dim)
		}
	}
	return offsets
}()

// repeat gives each value the weight of its position.
func (t *tile) repeat(weights []float32) *float32 {
	if t.b.Dim == 1 {
		return &weights[0]
	}
	if !t.holes { // the loop reads past the end
		own := t.gates.room(len(weights))
		copy(own, weights)
		weights = own
	}
	dst := &t.repeated.room(len(weights) * t.b.Dim)[0]
	wavg.Repeat(t.path, &loop.Repeat{Dst: dst, Weights: &weights[0], Offsets: &laneOffsets[t.b.Dim][0], N: len(weights), Dim: t.b.Dim})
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
