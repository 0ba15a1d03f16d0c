package workload

import (
	"slices"

	"github.com/wavg/wavg/bench/internal/limit"
	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// streamFor is the loop that has some traffic, or nil.
func streamFor(path isa.Path, traffic Traffic) func(*loop.Stream) {
	loops := limit.On(path)
	return map[Traffic]func(*loop.Stream){
		{Read: 1, Written: 1}: loops.StreamCopy,
		{Read: 1, Updated: 1}: loops.StreamUpdate,
		{Read: 1, Updated: 2}: loops.StreamUpdate2,
		{Read: 1, Updated: 3}: loops.StreamUpdate3,
	}[traffic]
}

const (
	leastForLimit = 32 * loop.LimitStep // below this, the tail that the limit leaves out would show
	roundsPerCall = 1024                // assembly cannot be preempted
)

// Limit enters a bare loop on one core: "FMA" does only the multiply-adds of Attention's matrix products,
// and "stream" only moves the bytes of any other kernel. It is nil where there is none.
func (j *Job) Limit() *Contender {
	path, traffic := isa.Supported()[0], j.Kernel.Traffic
	if !path.SIMD() || j.Kernel.is(searching) {
		return nil
	}
	if traffic.Read > 0 && traffic == (Traffic{Read: traffic.Read}) && !j.Kernel.is(withLayer) {
		return &Contender{Job: j, Name: "stream", Threads: 1, Timer: fastestRead(inputRanges(j.Input), isa.Supported()...)}
	}
	if j.Elements() < leastForLimit || j.Mask != Unmasked && j.Mask != Ones {
		return nil
	}
	if j.Kernel.is(withLayer) {
		products := int64(1)
		if j.Kernel.is(withDy) {
			products = 4 // the hidden layer in Pool and again in Backward, dx and dW
		}
		rounds, args := int(products*int64(j.Elements())*Hidden/(16*loop.PeakChains)), new(loop.Peak)
		return &Contender{Job: j, Name: "FMA", Threads: 1, Timer: timing.Of(j.Reset, func() {
			for done := 0; done < rounds; done += roundsPerCall {
				args.Rounds = min(roundsPerCall, rounds-done)
				limit.On(path).Peak(args)
			}
		})}
	}
	stream := streamFor(path, traffic)
	if stream == nil {
		return nil
	}
	arrays := slices.DeleteFunc(append([][]float32{j.X, j.Out}, j.State...), func(a []float32) bool { return len(a) < len(j.X) })
	rounds, args := j.Elements()/loop.LimitStep, new(loop.Stream)
	return &Contender{Job: j, Name: "stream", Threads: 1, Timer: timing.Of(j.Reset, func() {
		for done := 0; done < rounds; done += roundsPerCall {
			for i, array := range arrays {
				args.Arrays[i] = &array[done*loop.LimitStep]
			}
			args.Rounds = min(roundsPerCall, rounds-done)
			stream(args)
		}
	})}
}
