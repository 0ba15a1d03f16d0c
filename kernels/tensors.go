package kernels

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/parallel"
)

// plainTensors views tensors without their type's name.
func plainTensors[V ~[]float32](tensors []V) [][]float32 {
	return unsafe.Slice((*[]float32)(unsafe.Pointer(unsafe.SliceData(tensors))), len(tensors))
}

// acrossTensors is inParallel over the elements of tensors laid end to end.
// It calls whole with runs of tensors, and part with what a thread's range holds of a tensor that it cuts.
func acrossTensors(threads int, tensors [][]float32, elements int, whole func(first, end int), part func(tensor, lo, hi int)) {
	parallel.Do(threads, elements, func(lo, hi int) {
		first, end := 0, 0 // the whole tensors so far; lo and hi count from the start of tensor i
		for i := 0; hi > 0; i++ {
			n := len(tensors[i])
			if lo > 0 {
				first, end = i+1, i+1
			}
			if lo <= 0 && n <= hi {
				end = i + 1
			} else if lo < n {
				part(i, max(lo, 0), min(hi, n))
			}
			lo, hi = lo-n, hi-n
		}
		whole(first, end)
	})
}

// firstListings finds where each tensor is first listed, and checks that different tensors are apart.
func firstListings[V ~[]float32](fn check.Func, params []V) []int {
	first := make([]int, len(params))
	var byAddress []int
	for i, p := range params {
		first[i] = i
		if len(p) > 0 {
			byAddress = append(byAddress, i)
		}
	}
	address := func(i int) uintptr { return uintptr(unsafe.Pointer(&params[i][0])) }
	slices.SortStableFunc(byAddress, func(i, j int) int { return cmp.Compare(address(i), address(j)) })
	for k := 1; k < len(byAddress); k++ {
		i, j := byAddress[k-1], byAddress[k]
		if check.Same(params[i], params[j]) {
			first[j] = first[i]
		} else if check.Overlap(params[i], params[j]) {
			fn.Panicf("params[%d] overlaps params[%d] without being the same slice", i, j)
		}
	}
	return first
}

// zeroTensors makes tensors of the same lengths in one allocation.
func zeroTensors(like [][]float32) [][]float32 {
	elements := 0
	for _, t := range like {
		elements += len(t)
	}
	free := make([]float32, elements)
	tensors := make([][]float32, len(like))
	for i, t := range like {
		tensors[i], free = free[:len(t):len(t)], free[len(t):]
	}
	return tensors
}

func cloneTensors(src [][]float32) [][]float32 {
	dst := zeroTensors(src)
	copyTensors(dst, src)
	return dst
}

func copyTensors(dst, src [][]float32) {
	for i := range src {
		copy(dst[i], src[i])
	}
}
