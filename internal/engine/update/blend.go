package update

import (
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

const blendCost parallel.Cost = 100

// Blend sets avg = decay·avg + rate·x, where the two weights add up to 1.
// The caller gives both, since the smaller would lose its digits, or vanish, in 1 minus the other.
func Blend[F view.Float](path isa.Path, avg, x []F, decay, rate float64) {
	if rate == 0 {
		return
	}
	if threads := parallel.Threads(len(avg), blendCost); threads > 1 {
		parallel.Do(threads, len(avg), func(lo, hi int) { blend(path, avg[lo:hi], x[lo:hi], decay, rate) })
		return
	}
	blend(path, avg, x, decay, rate)
}

// BlendTensors is Blend of each avg[i] and x[i]. Together the tensors of avg have so many elements.
func BlendTensors(path isa.Path, avg, x [][]float32, elements int, decay float64) {
	if decay == 1 {
		return
	}
	if threads := parallel.Threads(elements, blendCost); threads > 1 {
		acrossTensors(threads, avg, elements,
			func(first, end int) { blendTensors(path, avg[first:end], x[first:end], decay) },
			func(i, lo, hi int) { blend(path, avg[i][lo:hi], x[i][lo:hi], decay, 1-decay) })
		return
	}
	blendTensors(path, avg, x, decay)
}

func blend[F view.Float](path isa.Path, avg, x []F, decay, rate float64) {
	if decay == 0 {
		view.Copy(avg, x)
		return
	}
	near, far, share := fromNearerEnd(avg, x, decay, rate)
	for i, n := range blocks(avg) {
		dst, from, to := unsafe.Pointer(&avg[i]), unsafe.Pointer(&near[i]), unsafe.Pointer(&far[i])
		if unsafe.Sizeof(avg[i]) == 8 {
			wavg.On(path).Blend64(&loop.Blend64{Dst: (*float64)(dst), Near: (*float64)(from), Far: (*float64)(to), N: n, Share: share})
		} else {
			wavg.On(path).Blend(&loop.Blend{Dst: (*float32)(dst), Near: (*float32)(from), Far: (*float32)(to), N: n, Share: positive32(share)})
		}
	}
}

// blendTensors lets neighbouring short tensors share one call of the loop.
func blendTensors(path isa.Path, avg, x [][]float32, decay float64) {
	const short, mostInCall = 2048, 64
	near, far, share := fromNearerEnd(avg, x, decay, 1-decay)
	for first, end := 0, 0; first < len(avg); first = end {
		for decay > 0 && end < min(len(avg), first+mostInCall) && len(avg[end]) <= short {
			end++
		}
		if end > first {
			wavg.On(path).BlendTensors(&loop.BlendTensors{Dst: avg[first:end], Near: near[first:end], Far: far[first:end], Share: positive32(share)})
		} else {
			blend(path, avg[first], x[first], decay, 1-decay)
			end++
		}
	}
}

// fromNearerEnd recasts an update as a step from near by a share of the way to far.
// That has only one rounded coefficient, and cannot overshoot.
func fromNearerEnd[E any](avg, x []E, decay, rate float64) (near, far []E, share float64) {
	if decay < rate {
		return x, avg, decay
	}
	return avg, x, rate
}

// positive32 narrows a positive weight without letting it become 0, which would turn an infinity into NaN.
func positive32(weight float64) float32 { return float32(max(weight, 0x1p-126)) }
