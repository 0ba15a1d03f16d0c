package main

import (
	"fmt"
	"strings"

	"github.com/wavg/wavg/bench/internal/workload"
)

// item is the Len and Dim of a shape. A 0 stands for as much as the size allows, and Count makes up the rest.
type item struct{ length, dim int }

var (
	// Every variation runs on these: a lone series, rows, a few channels, and vectors.
	variedItems = []item{{0, 1}, {49, 1}, {0, 3}, {8, 32}, {0, 384}}

	// These run with no variation, and with a mask.
	otherItems = []item{
		{1, 1}, {2, 1}, {5, 1}, {16, 1}, {130, 1}, {1000, 1},
		{0, 2}, {0, 4}, {0, 7}, {0, 16}, {0, 17}, {0, 100},
		{1, 2}, {3, 2}, {20, 2}, {4, 4}, {49, 5}, {100, 12}, {1, 64}, {2, 32}, {12, 24}, {3, 1000},
		{1, 0}, {2, 0}, {9, 0},
	}
)

// variations are changes to an ordinary case. A kernel ignores those that it has no use for.
var variations = strings.Split(
	"mask=ones, mask=padded, mask=lengths, mask=packed, mask=holes, mask=gaps, mask=sparse, mask=bools, mask=bitmap, mask=notnan, "+
		"table=1000, offset=1, zeros=0.5, zeros=1, "+
		"p=-1, p=0, p=0.5, p=1, p=2, p=3, p=4, p=-2.5, p=20, p=0.01, temperature=0.01, temperature=100, "+
		"window=1, window=2, window=5, window=100, window=5000, heads=3, heads=16", ", ")

// storedVariations are further ones for float32.
var storedVariations = []string{
	"type=float16", "type=bfloat16", "type=int8", "type=int8 block=32", "type=float16 mask=holes", "type=int8 table=1000",
}

// isFlood reports whether a case may be slower than the plain loop.
func isFlood(c workload.Case) bool {
	return c.Values == workload.ManyNaN || c.Values == workload.Subnormal || c.Values == workload.Cancelling
}

// inputs lists the cases of a kernel in one precision, each of at least one of the sizes.
func inputs(k *workload.Kernel, precision string, sizes []int) (all []workload.Case) {
	seen := map[workload.Case]bool{}
	add := func(c workload.Case) {
		if !seen[c] && c.IsOneCall() && c.Check() == nil {
			all, seen[c] = append(all, c), true
		}
	}
	for _, size := range sizes {
		for _, it := range otherItems {
			c := k.On(it.shape(size)).With(precision)
			add(c)
			add(c.With("mask=holes"))
		}
		for _, it := range variedItems {
			c := k.On(it.shape(size)).With(precision)
			add(c)
			add(c.With(fmt.Sprint("stride=", 3*c.Dim)))
			for _, v := range variations {
				add(c.With(v))
			}
			for _, content := range workload.Contents {
				add(c.With("values=" + string(content)))
			}
			if c.Type == workload.Float32 {
				for _, v := range storedVariations {
					add(c.With(v))
				}
			}
		}
	}
	return all
}

func (it item) shape(size int) workload.Shape {
	enough := func(each int) int { return (size-1)/each + 1 }
	switch {
	case it.length == 0:
		return workload.Sequences(1, enough(it.dim), it.dim)
	case it.dim == 0:
		return workload.Sequences(1, it.length, enough(it.length))
	}
	return workload.Sequences(enough(it.length*it.dim), it.length, it.dim)
}
