package loops

import "github.com/wavg/wavg/gen/simd"

// A long window is the tail of one block of Window−1 steps and the head of the next.
var (
	BlockTails  = defineRunningSums("BlockTails", "writes to Tails what each block, from each step on, adds to the next block's means.", true, blockTails)
	SlidingMean = defineRunningSums("SlidingMean", "writes the moving average of each block, given the Tails of the one before.", false, slidingMean)
)

func (r runningSums) tails() simd.Ptr {
	channels := r.b.Arg("Channels")
	return r.follow(r.place("Tails", r.b.Arg("Steps").Mul(channels)), channels)
}

func blockTails(r runningSums) {
	// Were a tail rounded up by a full half ulp, a window of the largest float32 would overflow.
	scale := r.number("Scale").mul(r.constant(1 - 0x1p-40))
	x, tails := r.series("X"), r.tails()
	r.steps(func(now moment) {
		tail := r.sum.next(now.Load(x))
		if r.rising {
			tail = r.ramp.next(tail)
		}
		now.Store(tails, tail.mul(scale))
	})
}

// slidingMean uses that at step k of a block, its step j has the rising weight (Window−k) + j.
func slidingMean(r runningSums) {
	scale, window := r.number("Scale"), r.number("Window")
	x, dst, tails, k := r.series("X"), r.series("Dst"), r.tails(), r.count()
	r.steps(func(now moment) {
		v := now.Load(x)
		head := r.sum.next(v)
		if r.rising {
			head = head.mulAdd(window.sub(k.doubles), r.ramp.next(v.mul(k.doubles)))
			k.tick()
		}
		now.Store(dst, head.mulAdd(scale, now.Load(tails)))
	})
}
