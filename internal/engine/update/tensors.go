package update

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/view"
)

// Tensors converts a list of any named slice type, without copying it.
func Tensors[V ~[]float32](tensors []V) [][]float32 {
	return unsafe.Slice((*[]float32)(unsafe.Pointer(unsafe.SliceData(tensors))), len(tensors))
}

// acrossTensors is parallel.Do over the elements of tensors laid end to end.
// Each thread calls whole with the tensors that lie within its range, and part with its elements of one that lies across an end.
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

// eachPart is acrossTensors for work that gains nothing from taking several tensors at once.
func eachPart(threads int, tensors [][]float32, elements int, part func(tensor, lo, hi int)) {
	acrossTensors(threads, tensors, elements, func(first, end int) {
		for i := first; i < end; i++ {
			part(i, 0, len(tensors[i]))
		}
	}, part)
}

// ZeroTensors makes tensors of the same lengths in one allocation.
func ZeroTensors(like [][]float32) [][]float32 {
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

// CloneTensors copies tensors into one allocation.
func CloneTensors(src [][]float32) [][]float32 {
	dst := ZeroTensors(src)
	CopyTensors(dst, src)
	return dst
}

// CopyTensors copies each of src to a tensor of the same length.
func CopyTensors(dst, src [][]float32) {
	for i := range src {
		view.Copy(dst[i], src[i])
	}
}

// ExchangeTensors swaps the values of each x[i] and y[i], on any path.
func ExchangeTensors(path isa.Path, x, y [][]float32) {
	for tensor := range x {
		x, y := x[tensor], y[tensor]
		if !path.SIMD() {
			for i := range x {
				x[i], y[i] = y[i], x[i]
			}
			continue
		}
		race.Write(x)
		for i, n := range blocks(x) {
			wavg.On(path).Exchange(&loop.Exchange{X: &x[i], Y: &y[i], N: n})
		}
	}
}
