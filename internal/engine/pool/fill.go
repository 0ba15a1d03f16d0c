package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// A filler is a value that a kernel skips anyway. Written over the holes, it spares the kernel's folds their forms with weights.
// Positions that fill the lanes are left as they are, since a branch skips those.
type filler int

const (
	noFiller         filler = iota
	zeroValue               // which adds nothing to a sum
	leastValue              // −Inf
	greatestValue           // +Inf
	greatestVariance        // a second input of +Inf
)

var fillers = [...]float32{leastValue: float32(math.Inf(-1)), greatestValue: float32(math.Inf(1)), greatestVariance: float32(math.Inf(1))}

// fills reports whether a block that has holes or weights is filled.
func (t *tile) fills() bool { return t.filler != noFiller && t.b.Dim < minLanes }

// fill points a block of the positions from first on at a copy, in which those that do not count hold the filler.
func (t *tile) fill(k *loop.Block, first int) {
	stream := &k.X
	if t.filler == greatestVariance {
		stream = &k.Second
	}
	dst, value := t.filled.room(k.Len*t.b.Dim), fillers[t.filler]
	if t.b.Dim == 1 && t.weights == nil {
		wavg.Gates(t.path, &loop.Gates{Dst: &dst[0], Bits: t.bitmap.from(first - t.origin), N: k.Len, Values: *stream, Filler: value})
	} else {
		wavg.Fill(t.path, &loop.Fill{Dst: &dst[0], X: *stream, Gates: t.repeat(t.weightsAt(first, k.Len)), N: len(dst), Filler: value})
	}
	*stream = &dst[0]
}
