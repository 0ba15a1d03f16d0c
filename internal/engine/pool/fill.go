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
	leastScore              // a value of −Inf
	greatestVariance        // a second input of +Inf
	zeroValue               // a value of 0, which adds nothing to a sum
)

// fill points a block at a copy in which the holes hold the filler. gates is 0 for each of those.
func (t *tile) fill(k *loop.Block, gates []float32) {
	stream, value := &k.X, math.Inf(-1)
	switch t.filler {
	case greatestVariance:
		stream, value = &k.Second, math.Inf(1)
	case zeroValue:
		value = 0
	}
	dst := t.filled.room(len(gates) * t.b.Dim)
	args := loop.Fill{Dst: &dst[0], X: *stream, Gates: &gates[0], N: len(dst), Filler: float32(value)}
	if t.b.Dim > 1 {
		args.Gates = t.repeat(gates)
	}
	wavg.Fill(t.path, &args)
	*stream = args.Dst
}
