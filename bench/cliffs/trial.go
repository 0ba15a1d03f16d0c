package main

import (
	"math"
	"time"

	"github.com/wavg/wavg/bench/internal/timing"
)

// class is a family of inputs, with the most that they may take over the time of ordinary input.
type class struct {
	name  string
	limit float64
}

var (
	rareValues  = &class{"rare values", 8}
	zeros       = &class{"zeros", 1.25}
	padding     = &class{"ones or padding, less reading the mask", 1.3}
	holes       = &class{"holes", 4}
	fewChannels = &class{"Dim 2 to 15, over 1 or 16", 3}
	oneStep     = &class{"one step of many items, over channels", 3}
	wholeBatch  = &class{"a batch, over a loop of calls", 1.05}

	classes = []*class{rareValues, zeros, padding, holes, fewChannels, oneStep, wholeBatch}
)

// call is a kernel bound to its input.
type call struct {
	run      func()
	elements int
}

// trial compares the time of an element in one call with that in the slowest of some ordinary calls.
type trial struct {
	class     *class
	input     string
	bind      func() (subject call, ordinary []call) // called anew for each timing, so that no trial holds memory
	allowance float64                                // nanoseconds of the subject that do not count

	nanoseconds, ratio float64
	measured           bool
}

func (t *trial) isPastLimit() bool { return t.ratio > t.class.limit }

// glance takes the ratio from a few calls.
func (t *trial) glance() { t.time(3, 300*time.Microsecond) }

// measure takes it from enough calls to trust.
func (t *trial) measure() {
	t.time(40, 10*time.Millisecond)
	t.measured = true
}

// time runs the calls in turn, for so many rounds or so long, and keeps the least time of each: noise only adds.
func (t *trial) time(rounds int, budget time.Duration) {
	subject, ordinary := t.bind()
	calls := append([]call{subject}, ordinary...)
	least := make([]float64, len(calls))
	for i := range least {
		least[i] = math.Inf(1)
	}
	for round, spent := 0, time.Duration(0); round < rounds && spent < budget; round++ {
		for i, c := range calls {
			took := timing.Of(func() {}, c.run)(1)
			least[i], spent = min(least[i], float64(took)), spent+took
		}
	}
	slowest := 0.0
	for i, c := range ordinary {
		slowest = max(slowest, least[1+i]/float64(c.elements))
	}
	t.nanoseconds = least[0]
	t.ratio = max(0, least[0]-t.allowance) / float64(subject.elements) / slowest
}
