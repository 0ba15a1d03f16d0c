package check

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

// ShadowDecay checks the Decay of a ShadowConfig.
func (fn Func) ShadowDecay(decay float64) {
	if decay == 0 {
		fn.Panicf("Decay is 0, at which nothing is averaged; set it, as in ShadowConfig{Decay: 0.999}, with a Warmup too")
	}
	fn.Within("Decay", decay, 0, 1)
}

// Params is the tensors of a model. Any two are the same slice, or apart.
type Params struct {
	tensors   [][]float32
	byAddress []int // the places of those that are not empty
}

// NewParams checks the tensors of a model, and finds where each is first listed.
func NewParams[V ~[]float32](fn Func, params []V) (p Params, first []int) {
	for i, tensor := range params {
		p.tensors, first = append(p.tensors, tensor), append(first, i)
		if len(tensor) > 0 {
			p.byAddress = append(p.byAddress, i)
		}
	}
	slices.SortStableFunc(p.byAddress, func(i, j int) int { return cmp.Compare(address(p.tensors[i]), address(p.tensors[j])) })
	for k := 1; k < len(p.byAddress); k++ {
		i, j := p.byAddress[k-1], p.byAddress[k]
		if Same(params[i], params[j]) {
			first[j] = first[i]
		} else if Overlap(params[i], params[j]) {
			fn.Panicf("params[%d] overlaps params[%d] without being the same slice; list each part of the memory once", i, j)
		}
	}
	return p, first
}

// Dst checks an output for tensor i, which may be that tensor but shares no memory with any other, and returns it.
func (p *Params) Dst(fn Func, dst []float32, i int) []float32 {
	if i < 0 || i >= len(p.tensors) {
		fn.Panicf("i is %d, outside len(params) = %d", i, len(p.tensors))
	}
	dst = Dst(fn, dst, "len(params[i])", len(p.tensors[i]))
	if sameOrApart(fn, "dst", dst, "params[i]", p.tensors[i]); len(dst) == 0 || Same(dst, p.tensors[i]) {
		return dst
	}
	// If any tensor overlaps dst, so does the last that starts before the end of dst.
	after := sort.Search(len(p.byAddress), func(k int) bool { return address(p.tensors[p.byAddress[k]]) > address(dst[len(dst)-1:]) })
	if after > 0 && Overlap(dst, p.tensors[p.byAddress[after-1]]) {
		fn.Panicf("dst overlaps params[%d]; pass params[i] itself, or other memory", p.byAddress[after-1])
	}
	return dst
}

func address(x []float32) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(x))) }
