package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"
)

// A search looks for faults in some kernels, on several goroutines, and reports as it goes.
type search struct {
	kernels []*kernel
	workers int
	start   time.Time

	mutex    sync.Mutex // guards the rest
	out      io.Writer
	reported time.Time
	cases    int
	failed   []*kernel
	ended    map[*kernel]bool // the kernels in which a case has failed, and which get no more
}

func newSearch(kernels []*kernel, workers int, out io.Writer) *search {
	now := time.Now()
	return &search{kernels: kernels, workers: workers, start: now, out: out, reported: now, ended: map[*kernel]bool{}}
}

// checkDigests holds each kernel to its recorded bits.
func (s *search) checkDigests() {
	if len(simdPaths()) == 0 {
		fmt.Fprintln(s.out, "no SIMD path, so no digests to check")
		return
	}
	s.share(func(n int) bool { return n < len(s.kernels) }, func(n int) {
		k := s.kernels[n]
		err := cmp.Or(denseDigests.checkRecorded(k), viewDigests.checkRecorded(k))
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if err != nil {
			s.fail(k, err, "-time 1s")
		}
		s.progress("digests of %d of %d kernels", n+1, len(s.kernels))
	})
	fmt.Fprintf(s.out, "%4.0fs  digests checked, %d failed\n", time.Since(s.start).Seconds(), len(s.failed))
}

// checkCases gives each kernel the case of a seed, and then those of further seeds until the search has taken so long.
func (s *search) checkCases(first uint64, total time.Duration) {
	fmt.Fprintf(s.out, "%4.0fs  cases from seed %d\n", time.Since(s.start).Seconds(), first)
	more := func(n int) bool {
		return n < len(s.kernels) || time.Since(s.start) < total && len(s.ended) < len(s.kernels)
	}
	s.share(more, func(n int) {
		const step = 0x9e3779b97f4a7c15 // odd and large, so that every bit of the seed varies
		k, seed := s.kernels[n%len(s.kernels)], first+uint64(n/len(s.kernels))*step
		s.mutex.Lock()
		ended := s.ended[k]
		s.mutex.Unlock()
		if ended {
			return
		}
		_, err := k.agree(k.problem(randomRecipe(seed)))
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.cases++; err != nil && !s.ended[k] {
			s.ended[k] = true
			s.fail(k, err, fmt.Sprint("-seed ", seed))
		}
		s.progress("%d cases, %d kernels failed", s.cases, len(s.failed))
	})
}

// share has the workers do tasks 0, 1, 2 and so on. It calls more under the mutex.
func (s *search) share(more func(n int) bool, task func(n int)) {
	next := 0
	take := func() (int, bool) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		next++
		return next - 1, more(next - 1)
	}
	var workers sync.WaitGroup
	for range s.workers {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for n, ok := take(); ok; n, ok = take() {
				task(n)
			}
		}()
	}
	workers.Wait()
}

func (s *search) fail(k *kernel, err error, flags string) {
	if !slices.Contains(s.failed, k) {
		s.failed = append(s.failed, k)
	}
	fmt.Fprintf(s.out, "FAIL %v\n\trepeat with: -kernel %v %s\n", err, k, flags)
}

// progress prints a line every few seconds.
func (s *search) progress(format string, args ...any) {
	if time.Since(s.reported) >= 3*time.Second {
		s.reported = time.Now()
		fmt.Fprintf(s.out, "%4.0fs  %s\n", time.Since(s.start).Seconds(), fmt.Sprintf(format, args...))
	}
}

// conclude prints the verdict, and reports whether every kernel passed.
func (s *search) conclude() bool {
	if len(s.failed) > 0 {
		fmt.Fprintf(s.out, "FAILED: %d of %d kernels, %v\n", len(s.failed), len(s.kernels), s.failed)
		return false
	}
	fmt.Fprintf(s.out, "passed: %d kernels, %d cases in %.0fs\n", len(s.kernels), s.cases, time.Since(s.start).Seconds())
	return true
}
