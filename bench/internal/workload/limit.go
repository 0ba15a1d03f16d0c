package workload

import (
	"slices"
	"unsafe"

	"github.com/wavg/wavg/bench/internal/limit"
	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

const (
	leastForLimit = 32 * loop.LimitStep // below this, the tail that the limit leaves out would show
	roundsPerCall = 1024                // assembly cannot be preempted
)

// Limit implements [Job].
func (j *JobIn[F]) Limit() *Contender {
	path, traffic := isa.Supported()[0], j.Kernel.Traffic
	name, timer := "stream", timing.Timer(nil)
	switch {
	case !path.SIMD() || j.Kernel.is(searching|narrowing):
	case j.multiplyAdds() == 0 && traffic.Read > 0 && traffic == Traffic{Read: traffic.Read}:
		timer = fastestRead(inputRanges(j.Data))
	case j.Elements() < leastForLimit || j.Mask != Unmasked && j.Mask != Ones:
	case j.multiplyAdds() > 0:
		name, timer = "FMA", multiplying(path, int64(j.Elements())*int64(j.multiplyAdds()))
	case j.Type.isFloat() && j.Stride == 0:
		timer = j.streaming(path)
	}
	if timer == nil {
		return nil
	}
	return &Contender{Case: j.Case, Name: name, Threads: 1, Timer: timer}
}

// multiplyAdds is their number for each element, or 0 where moving the bytes takes longer.
func (c Case) multiplyAdds() int {
	switch k := c.Kernel; {
	case k.is(withLayer) && k.is(withDy):
		return 4 * Hidden // the hidden layer in Pool and again in Backward, dx and dW
	case k.is(withLayer):
		return Hidden
	case c.Heads >= 4:
		return 2 * c.Heads // a score and a sum
	}
	return 0
}

// multiplying times a loop of n multiply-adds in float32.
func multiplying(path isa.Path, n int64) timing.Timer {
	rounds, args := int(n/(16*loop.PeakChains)), new(loop.Peak)
	return timing.Of(func() {}, func() {
		for done := 0; done < rounds; done += roundsPerCall {
			args.Rounds = min(roundsPerCall, rounds-done)
			limit.On(path).Peak(args)
		}
	})
}

// streaming times a loop that has the kernel's traffic, or is nil if there is none.
func (d *Data[F]) streaming(path isa.Path) timing.Timer {
	loops := limit.On(path)
	stream := map[Traffic]func(*loop.Stream){
		{Read: 1, Written: 1}: loops.StreamCopy,
		{Read: 1, Updated: 1}: loops.StreamUpdate,
		{Read: 1, Updated: 2}: loops.StreamUpdate2,
		{Read: 1, Updated: 3}: loops.StreamUpdate3,
	}[d.Kernel.Traffic]
	if stream == nil {
		return nil
	}
	arrays := slices.Concat([][]F{d.X, d.Out}, d.State)
	step := loop.LimitStep * 4 / d.Type.Size() // the loop counts in float32, and only moves bits
	rounds, args := d.Elements()/step, new(loop.Stream)
	return timing.Of(d.Reset, func() {
		for done := 0; done < rounds; done += roundsPerCall {
			for i, array := range arrays {
				args.Arrays[i] = (*float32)(unsafe.Pointer(&array[done*step]))
			}
			args.Rounds = min(roundsPerCall, rounds-done)
			stream(args)
		}
	})
}
