package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
)

// A long window is the tail of one block of Window−1 steps and the head of the next.
var (
	BlockTails  = defineRunningSums("BlockTails", "writes to Tails what each block, from each step on, adds to the next block's sums.", skeleton.Course{Backward: true}, blockTails)
	SlidingMean = defineRunningSums("SlidingMean", "writes the moving average of each block, given the Tails of the one before.", skeleton.Course{}, slidingMean)
)

func (r runningSums) tails() simd.Ptr {
	channels := r.B.Arg("Channels")
	return r.Follow(r.Place("Tails", r.B.Arg("TailStride")), channels)
}

func blockTails(r runningSums) {
	x, tails := r.Series("X"), r.tails()
	r.steps(func(now skeleton.Moment, rising bool) {
		tail := r.sum.Next(now.Load(x))
		if rising {
			tail = r.ramp.Next(tail)
		}
		now.Store64(tails, tail)
	})
}

// slidingMean uses that at step k of a block, its step j has the rising weight (Window−k) + j.
func slidingMean(r runningSums) {
	scale, window := r.Number("Scale"), r.Number("Window")
	x, dst, tails, k := r.Series("X"), r.Series("Dst"), r.tails(), r.Count()
	r.steps(func(now skeleton.Moment, rising bool) {
		v := now.Load(x)
		head := r.sum.Next(v)
		if rising {
			head = head.MulAdd(window.Sub(k.Doubles), r.ramp.Next(v.Mul(k.Doubles)))
			k.Tick()
		}
		now.Store(dst, head.Add(now.Load64(tails)).Mul(scale))
	})
}
