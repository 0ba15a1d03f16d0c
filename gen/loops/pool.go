package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
)

// The folds of pooling, in the files named pool, are written in these words.
type (
	fold       = skeleton.Fold
	reductions = []skeleton.Reduction
	position   = skeleton.Position
	terms      = []skeleton.Term
	outputs    = skeleton.Outputs
	planes     = func(name string) simd.Vec
)

// bitsSeen tells a channel of zeros, which is common, from one whose terms have underflowed.
var bitsSeen = skeleton.Bitwise("Seen", 0, simd.Vec.Or)

// bothHalves is x as the terms of a float64 sum.
func bothHalves(x simd.Vec) terms {
	lo, hi := x.Widen()
	return terms{{X: lo}, {X: hi}}
}

// narrowed rounds a float64 plane.
func narrowed(o outputs, name string) simd.Vec {
	return o.In64(func(plane planes) simd.Vec { return plane(name) })
}

func finiteOrNaN(x simd.Vec) simd.Vec { return x.MulAdd(x.Const(0), x) }
