//go:build linux || darwin

package main

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/wavg/wavg/kernels"
)

// fences hands out readable memory that has an unreadable page on either side.
type fences struct {
	t     *testing.T
	plots [][]byte
}

const plotSize = 1 << 20

func (f *fences) plot(i int) []byte {
	if i == len(f.plots) {
		page := os.Getpagesize()
		whole, err := unix.Mmap(-1, 0, plotSize+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
		if err != nil {
			f.t.Fatal(err)
		}
		f.t.Cleanup(func() { unix.Munmap(whole) })
		f.plots = append(f.plots, whole[page:][:plotSize])
		if err := unix.Mprotect(f.plots[i], unix.PROT_READ|unix.PROT_WRITE); err != nil {
			f.t.Fatal(err)
		}
	}
	return f.plots[i]
}

// memory puts every slice against the page after it, or against the page before it.
func (f *fences) memory(atEnd bool) *memory {
	used := 0
	return &memory{reserve: func(size, _ int) ([]byte, int) {
		plot := f.plot(used)
		used++
		if atEnd && size > 0 {
			return plot[plotSize-size-margin:], margin
		}
		return plot[:size+margin], 0
	}}
}

// guardShapes take Len, Dim and Count in turn through every value up to several unrolled blocks.
func guardShapes() (shapes [][3]int) {
	for n := 1; n <= 280; n++ {
		shapes = append(shapes, [3]int{1 + n%2, n, 1}, [3]int{1, 1 + n%5, n})
	}
	for n := 1; n <= 40; n++ {
		shapes = append(shapes, [3]int{n, 1 + n*7%20, 1}, [3]int{1, n, 2 + n%15}, [3]int{2, n, 2 + n%3}, [3]int{1, 1000 + n, 1})
		shapes = append(shapes, [3]int{1, 256 + n, 2 + n%14})
	}
	return shapes
}

// narrowedProblems have channels after the wanted ones, in each stored type and source, at a Dim of 1, of under a vector and of several.
func (k *kernel) narrowedProblems() (all []*problem) {
	var recipes []recipe
	for _, dim := range []int{1, 3, 37} {
		for i := range int(storedTypes) * int(sources) {
			recipes = append(recipes, recipe{count: 1 + i%2, length: 5 + i, dim: dim, choice: uint8(i % 11), values: positive, masking: maskPattern(i % 4)})
		}
	}
	for i, p := range k.problems(k.onViews(recipes, 0)) {
		p.view.narrowing = narrowing{before: i % 4, after: 1 + i%19}
		p.roundToStored()
		all = append(all, p)
	}
	return all
}

// TestGuardPages also holds the paths to the same bits at each of these sizes.
func TestGuardPages(t *testing.T) {
	t.Parallel()
	f := &fences{t: t}
	eachKernel(t, func(t *testing.T, k *kernel) {
		var recipes, onViews []recipe
		for i, shape := range guardShapes() {
			r := recipe{seed: uint64(i), count: shape[0], length: shape[1], dim: shape[2], choice: uint8(i % 11), values: positive}
			if i%3 == 0 {
				r.masking = maskPattern(i / 3)
			}
			if i%7 == 0 {
				r.values = valueKind(i / 7)
			}
			if recipes = append(recipes, r); i%3 == i/3%3 && (r.dim < 70 || r.dim%32 < 2 || i%4 == 0) {
				onViews = append(onViews, r)
			}
		}
		for _, p := range append(k.problems(append(recipes, k.onViews(onViews, 0)...)), k.narrowedProblems()...) {
			p.nilDst = false
			var first results
			for _, path := range simdPaths() {
				for _, atEnd := range []bool{true, false} {
					got, err := k.on(path, 1, p, f.memory(atEnd))
					if first == nil && err == nil {
						for _, output := range got {
							first = append(first, slices.Clone(output)) // the next call reuses the memory
						}
					} else if err == nil {
						err = sameBits(got, first)
					}
					if err != nil {
						t.Fatalf("%s: %v\n\t%v", path, err, p)
					}
				}
			}
		}
	})
}

func TestGuardPagesCatchAStrayRead(t *testing.T) {
	f := &fences{t: t}
	_, err := invoke(func(c *call[float32]) {
		x := c.values()
		c.data = unsafe.Slice(&x[0], len(x)+1)
		c.length++
		named("Sum").run32(c)
	}, &call[float32]{problem: named("Sum").problem(recipe{count: 1, length: 20, dim: 1}), memory: f.memory(true), toKernels: true})
	if err == nil || !strings.Contains(err.Error(), "invalid memory address") {
		t.Errorf("reading one value too many gave %v, want a fault", err)
	}
}

func TestGuardPagesCatchAChannelTooMany(t *testing.T) {
	f := &fences{t: t}
	for stored := range storedTypes {
		p := named("Sum").problem(recipe{count: 1, length: 5, dim: 3})
		p.view = view{stored: stored, narrowing: narrowing{after: 1}}
		p.roundToStored()
		_, err := invoke(func(c *call[float32]) {
			kernels.Sum(nil, c.store(c.x, nil, stored).Sequences(1, c.length, c.stride()))
		}, &call[float32]{problem: p, memory: f.memory(true)})
		if err == nil || !strings.Contains(err.Error(), "invalid memory address") {
			t.Errorf("reading a channel too many of %v gave %v, want a fault", stored, err)
		}
	}
}
