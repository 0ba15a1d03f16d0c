package main

import (
	"fmt"

	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/kernels"
)

// simdPaths leaves out the last path, the generic one.
func simdPaths() []string { return kernels.Paths()[:len(kernels.Paths())-1] }

// errorsFound are the largest errors of one kernel, in units of the scale.
type errorsFound struct {
	simd, generic float64
	widened       float64 // of generic[float64] on float32 values
}

// widenedShare is how much of its bound is left to generic[float64] on float32 values. Any rounding to float32 on the way breaks it.
const widenedShare = 1e-3

// agree checks every implementation against the oracle, and the SIMD paths and thread counts against each other.
func (k *kernel) agree(p *problem) (found errorsFound, err error) {
	want := k.expect(p)
	var who string
	judge := func(name string, worst *float64, bound float64, run func() (results, error)) (got results) {
		if err == nil {
			who = name
			got, err = run()
		}
		if err == nil {
			var off float64
			off, err = p.check(want, got, bound)
			*worst = max(*worst, off)
		}
		return got
	}
	onPath := func(path string, threads int) func() (results, error) {
		return func() (results, error) { return k.on(path, threads, p, onHeap(p.seed+uint64(len(path)+threads))) }
	}
	match := func(first results, firstPath, path string, threads int) {
		if err == nil {
			who = fmt.Sprintf("path %s (threads: %d), for the bits of path %s", path, threads, firstPath)
			var got results
			if got, err = onPath(path, threads)(); err == nil {
				err = sameBits(got, first)
			}
		}
	}
	generic32 := func() (results, error) { return invoke(k.run32, &call[float32]{problem: p, memory: onHeap(p.seed)}) }
	generic64 := func() (results, error) { return invoke(k.run64, &call[float64]{problem: p, memory: onHeap(p.seed)}) }

	if !k.kernelsOnly && k.ofF64 == nil {
		judge("package generic in float64", &found.widened, k.bound*widenedShare, generic64)
	}
	small := len(p.x) <= 1<<13 // a large call reaches package generic only through the generic path, on one thread
	if !k.kernelsOnly && small {
		judge("package generic", &found.generic, k.bound, draw.Either(k.precision, generic32, generic64))
	}
	if plain := judge("path generic", &found.generic, k.bound, onPath("generic", 1)); small {
		match(plain, "generic", "generic", p.threads)
	}
	if paths := simdPaths(); len(paths) > 0 {
		first := judge("path "+paths[0], &found.simd, k.bound, onPath(paths[0], 1))
		for _, path := range paths[1:] {
			match(first, paths[0], path, 1)
		}
		match(first, paths[0], paths[p.threads%len(paths)], p.threads)
	}
	if err != nil {
		return found, fmt.Errorf("%v on %s: %w\n\t%v", k, who, err, p)
	}
	return found, nil
}
