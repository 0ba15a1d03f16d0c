package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
)

// A filler is a value that a fold skips anyway. Written over the holes, it spares the fold its forms with weights.
// Positions that fill the lanes are left as they are, since a branch skips those.
type filler int

const (
	noFiller         filler = iota
	zeroValue               // which adds nothing to a sum
	unitValue               // whose logarithm is 0
	leastValue              // −Inf
	greatestValue           // +Inf
	greatestVariance        // a second input of +Inf
	nextKept                // the kept positions close up, so that each one's index is its rank
)

var fillers = [...]float32{
	unitValue: 1, leastValue: float32(math.Inf(-1)), greatestValue: float32(math.Inf(1)), greatestVariance: float32(math.Inf(1)),
}

// fills reports whether a block that has holes or weights is filled.
func (t *tile) fills() bool { return t.filler != noFiller && t.b.Dim < minLanes }

// canGate reports whether the holes lie in runs along rows, with no weights. A gated fold then needs no filler.
func (t *tile) canGate() bool {
	return t.holes && t.ragged && t.layout == alongRows && t.weights == nil
}

// foldGated is fold by a loop that can skip the holes of a row by their bits.
func foldGated[P any, Partial partial[P]](t *tile, p Partial) {
	t.gated = t.canGate()
	if fold(t, p); t.gated {
		t.gated, t.held = false, false
	}
}

// foldFilled is fold with a filler that the kernel's other folds would not skip. It raises the kept values to a floor,
// since the fold would raise the filler too.
func foldFilled[P any, Partial partial[P]](t *tile, p Partial, with filler, floor float32) {
	usual := t.filler
	t.filler, t.floor, t.held = with, floor, false
	fold(t, p)
	t.filler, t.floor, t.held = usual, float32(noFloor), false
}

// fill points a block of the positions from first on at a copy, in which those that do not count hold the filler.
func (t *tile) fill(k *loop.Block, first int) {
	stream := &k.X
	if t.filler == greatestVariance {
		stream = &k.Second
	}
	dst, value := t.filled.room(k.Len*t.b.Dim), fillers[t.filler]
	if t.weights == nil {
		var args loop.Gates
		t.bitmap.aim(&args.Masked, *stream, first-t.origin, k.Len, t.b.Dim)
		args.Dst, args.Floor, args.Filler = &dst[0], t.floor, value
		wavg.On(t.path).Gates(&args)
	} else {
		wavg.On(t.path).Fill(&loop.Fill{Dst: &dst[0], X: *stream, Gates: t.laneWeights(first, k.Len), N: len(dst), Filler: value})
	}
	*stream = &dst[0]
}
