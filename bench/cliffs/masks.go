package main

import (
	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/kernels"
)

// masking is a pattern of kept positions, spelled in one type.
type masking struct {
	class     *class
	name      string
	flagBytes int // for each position
	mask      func(count, length int) kernels.Mask
}

// maskings lists the fuzzer's patterns and a few regular ones, as int64 and as bool, and padding as lengths too.
func maskings() (all []masking) {
	add := func(c *class, name string, keep func(count, length int) []bool) {
		all = append(all,
			masking{c, name + ", int64", 8, func(count, length int) kernels.Mask { return kernels.MaskOf(asInt64(keep(count, length))) }},
			masking{c, name + ", bool", 1, func(count, length int) kernels.Mask { return kernels.MaskOf(keep(count, length)) }})
	}
	add(padding, "of ones", keeping(func(int) bool { return true }))
	add(holes, "of every other position", keeping(func(i int) bool { return i%2 == 0 }))
	add(holes, "of 2% holes", keeping(func(i int) bool { return uint32(i)*2654435761>>16%50 != 0 }))
	for pattern := draw.Unmasked + 1; pattern < draw.Patterns; pattern++ {
		c := holes
		if pattern == draw.PaddedRight || pattern == draw.PaddedLeft || pattern == draw.AllOrNothing {
			c = padding
		}
		add(c, pattern.String(), func(count, length int) []bool { return draw.New(1).Keep(pattern, count, length) })
	}
	return append(all, masking{padding, "of lengths", 0, func(count, length int) kernels.Mask {
		lengths := make([]int, count)
		for item := range lengths {
			lengths[item] = length - (item+1)*7%(length/2)
		}
		return kernels.Lengths(lengths)
	}})
}

func keeping(keeps func(position int) bool) func(count, length int) []bool {
	return func(count, length int) []bool {
		keep := make([]bool, count*length)
		for i := range keep {
			keep[i] = keeps(i)
		}
		return keep
	}
}

func asInt64(keep []bool) []int64 {
	flags := make([]int64, len(keep))
	for i, kept := range keep {
		if kept {
			flags[i] = 1
		}
	}
	return flags
}
