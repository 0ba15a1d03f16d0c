package loop

// LimitStep is how many values one round of a limit loop covers.
const LimitStep = 64

// Stream is the argument of the loops that only move memory, against which the benchmark measures the kernels.
type Stream struct {
	Arrays [4]*float32 // those that are read, then those that are written or updated
	Rounds int
	Sink   float32 // keeps the work alive
}

// PeakChains is how many independent multiply-adds make a round of the loop that only computes.
const PeakChains = 12

// Peak is the argument of that loop.
type Peak struct {
	Rounds int // of PeakChains×16 multiply-adds
	Sink   float32
}

// Run is consecutive cache lines: their address, an address to prefetch, the rounds of four lines, and the lines after those.
type Run [4]int

// ReadRuns is the argument of the loops that only read.
type ReadRuns struct {
	Runs *int // the first of N Runs
	N    int
	Sink float32
}
