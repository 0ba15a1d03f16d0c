package main

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
)

// trial compares a kernel with its plain loop on one input. It holds no data between timings.
type trial struct {
	workload.Case
	path    string
	threads int

	nanoseconds, speedUp float64
	measured             bool
}

// glance takes the speed-up from a few calls. It reports whether the case has a plain loop.
func (t *trial) glance(goal float64) bool { return t.time(4, 2*time.Millisecond, 2*goal) }

// measure takes it from enough calls to trust.
func (t *trial) measure() {
	t.time(50, 20*time.Millisecond, math.Inf(1))
	t.measured = true
}

// time runs the two in turn and keeps the least time of each, since noise only adds.
// It stops after so many rounds, after so long, or once the speed-up is ample.
func (t *trial) time(rounds int, budget time.Duration, ample float64) bool {
	const leastTurn = 2 * time.Microsecond // enough for the clock
	job := workload.NewUncheckedJob(t.Case)
	ours, plain := job.OnPath(t.path, t.threads), job.Plain()
	if plain == nil {
		return false
	}
	calls := 1
	for ours.Timer(calls) < leastTurn {
		calls *= 4
	}
	ourLeast, plainLeast := time.Hour, time.Hour
	for start := time.Now(); rounds > 0; rounds-- {
		ourLeast, plainLeast = min(ourLeast, ours.Timer(calls)), min(plainLeast, plain.Timer(calls))
		t.nanoseconds, t.speedUp = float64(ourLeast)/float64(calls), float64(plainLeast)/float64(ourLeast)
		if t.speedUp > ample || time.Since(start) > budget {
			break
		}
	}
	return true
}

// group is the trials of one kernel in one precision.
type group []*trial

// sort puts the worst first.
func (g group) sort() {
	slices.SortFunc(g, func(a, b *trial) int { return cmp.Compare(a.speedUp, b.speedUp) })
}

// below is the trials of a sorted group that miss the goal.
func (g group) below(goal float64) group {
	if i := slices.IndexFunc(g, func(t *trial) bool { return t.speedUp >= goal }); i >= 0 {
		return g[:i]
	}
	return g
}

// rank sorts the group. A glance can be unlucky, so it measures the worst few that miss the goal, until those stay the same.
func (g group) rank(top int, goal float64) {
	for {
		g.sort()
		i := slices.IndexFunc(g.below(goal), func(t *trial) bool { return !t.measured })
		if i < 0 || i >= top {
			return
		}
		g[i].measure()
	}
}
