// Package timing compares contenders on a noisy machine: it takes short samples of each in turn and keeps the medians.
package timing

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Timer runs a contender n times and returns how long that took.
type Timer func(n int) time.Duration

// Of times run. Before each sample it calls prepare, and then run once more to warm the caches.
func Of(prepare, run func()) Timer {
	return func(n int) time.Duration {
		prepare()
		run()
		start := now()
		for range n {
			run()
		}
		return now() - start
	}
}

// Result is the measurement of one contender.
type Result struct {
	Calls       int
	Nanoseconds float64 // the median time of a call
	Spread      float64 // the time of a slow turn over that of a fast one: the upper quartile over the lowest decile
}

// Unsteady reports whether the turns disagree too much to trust their median, as they do on a busy machine.
func (r Result) Unsteady() bool { return r.Spread > 1.5 }

const (
	sampleTime   = time.Millisecond
	leastSamples = 7

	// A call this long averages out the noise by itself, and needs fewer samples.
	longCall    = 100 * time.Millisecond
	longSamples = 3
)

// Interleave spends about the given time on each timer. One whose single call is longer than a sample
// takes fewer turns, spread over the whole run.
func Interleave(each time.Duration, timers []Timer) []Result {
	rounds := max(leastSamples, int(each/sampleTime))
	calls := make([]int, len(timers))
	turns := make([]int, len(timers))
	for i, timer := range timers {
		var took time.Duration
		calls[i], took = calibrate(timer)
		turns[i] = min(rounds, max(leastSamples, int(each/(2*took)), rounds*min(1, calls[i]-1)))
		if took > longCall {
			turns[i] = min(rounds, max(longSamples, int(each/took)))
		}
	}
	samples := make([][]float64, len(timers))
	for round := range rounds {
		for _, i := range rand.Perm(len(timers)) { // so that none always finds the caches as one other left them
			if len(samples[i])*rounds <= round*turns[i] {
				samples[i] = append(samples[i], float64(timers[i](calls[i]))/float64(calls[i]))
			}
		}
	}
	results := make([]Result, len(timers))
	for i, s := range samples {
		slices.Sort(s)
		results[i] = Result{Calls: len(s) * calls[i], Nanoseconds: s[len(s)/2], Spread: s[(len(s)-1)*3/4] / s[len(s)/10]}
	}
	return results
}

// calibrate finds how many calls fill a sample, and how long they take.
func calibrate(timer Timer) (calls int, took time.Duration) {
	for calls = 1; ; calls *= 2 {
		if took = timer(calls); took < sampleTime*2/3 {
			continue
		}
		// A second try tells a long call from an interrupted one.
		if took = min(took, timer(calls)); took >= sampleTime*2/3 {
			return calls, took
		}
	}
}

// Fastest returns the timer with the shortest call, after a brief trial.
func Fastest(timers []Timer) Timer {
	const trials = 3
	calls, _ := calibrate(timers[0])
	best, least := timers[0], time.Duration(math.MaxInt64)
	for range trials {
		for _, timer := range timers {
			if took := timer(calls); took < least {
				best, least = timer, took
			}
		}
	}
	return best
}
