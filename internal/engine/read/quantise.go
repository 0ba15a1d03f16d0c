package read

import (
	"math"
	"sync/atomic"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// ToInt8 is kernels.ToInt8 on a SIMD path.
func ToInt8(path isa.Path, dst []int8, scales, x []float32) []int8 {
	if len(x) == 0 {
		view.Clear(scales)
		return dst
	}
	length, threads := len(x)/len(scales), parallel.Threads(len(x), convertCost)
	switch {
	case length > callValues && len(scales) < parallel.SharesPerThread*threads:
		for i := range scales {
			scales[i] = quantiseLong(path, dst[i*length:][:length], x[i*length:][:length], threads)
		}
	case threads > 1:
		parallel.Do(threads, len(scales), func(lo, hi int) { quantise(path, dst[lo*length:hi*length], scales[lo:hi], x[lo*length:hi*length]) })
	default:
		quantise(path, dst, scales, x)
	}
	return dst
}

// quantise takes some blocks on one goroutine.
func quantise(path isa.Path, dst []int8, scales, x []float32) {
	switch length := len(x) / len(scales); {
	case length > callValues:
		for i := range scales {
			scales[i] = quantiseLong(path, dst[i*length:][:length], x[i*length:][:length], 1)
		}
	case length >= loop.QuantisedStep:
		quantiseInCache(path, dst, scales, x, length)
	default: // the loops overrun short blocks, so the last few go through a copy
		var values [2 * loop.QuantisedStep]float32
		var rounded [len(values)]int8
		roomy := max(len(scales)-loop.QuantisedStep/length, 0)
		quantiseInCache(path, dst, scales[:roomy], x, length)
		copy(values[:], x[roomy*length:])
		quantiseInCache(path, rounded[:], scales[roomy:], values[:], length)
		copy(dst[roomy*length:], rounded[:])
	}
}

// quantiseInCache takes as many blocks at a time as stay in the first cache between its loops.
func quantiseInCache(path isa.Path, dst []int8, scales, x []float32, length int) {
	var args loop.Quantise
	for most := max(loop.QuantisedValues/max(length, loop.QuantisedStep), 1); len(scales) > 0; {
		n := min(most, len(scales))
		args.Dst, args.X, args.Scales, args.Blocks, args.Len, args.Rare = &dst[0], &x[0], &scales[0], n, length, false
		wavg.On(path).LargestSizes(&args)
		wavg.On(path).Int8Scales(&args)
		wavg.On(path).ToInt8(&args)
		for i := 0; args.Rare && i < n; i++ {
			if args.Reciprocal[i] == 0 {
				scales[i] = view.Quantise(dst[i*length:][:length], x[i*length:][:length])
			}
		}
		dst, scales, x = dst[n*length:], scales[n:], x[n*length:]
	}
}

// quantiseLong takes a block that is too long for one call of a loop, and returns its scale.
func quantiseLong(path isa.Path, dst []int8, x []float32, threads int) float32 {
	var args loop.Quantise
	var scale float32
	parts := len(x) / loop.QuantisedValues
	if threads == 1 {
		scale = math.Float32frombits(largestOfParts(path, x, 0, parts))
	} else {
		largest := new(atomic.Uint32)
		parallel.Do(threads, parts, func(lo, hi int) {
			for own, seen := largestOfParts(path, x, lo, hi), uint32(0); own > seen && !largest.CompareAndSwap(seen, own); {
				seen = largest.Load()
			}
		})
		scale = math.Float32frombits(largest.Load())
	}
	args.Scales, args.Blocks = &scale, 1
	wavg.On(path).Int8Scales(&args)
	if args.Rare {
		return view.Quantise(dst, x)
	}
	if reciprocal, rest := args.Reciprocal[0], args.Rest[0]; threads == 1 {
		roundParts(path, dst, x, 0, parts, reciprocal, rest)
	} else {
		parallel.Do(threads, parts, func(lo, hi int) { roundParts(path, dst, x, lo, hi, reciprocal, rest) })
	}
	return scale
}

// aimAtPart makes one part of a long block the only block of a call. The last part takes the rest.
func aimAtPart(args *loop.Quantise, x []float32, part int) {
	x = x[part*loop.QuantisedValues:]
	args.X, args.Blocks, args.Len = &x[0], 1, len(x)
	if len(x) >= 2*loop.QuantisedValues {
		args.Len = loop.QuantisedValues
	}
}

// largestOfParts gives the bits of the largest |x| in parts lo to hi.
func largestOfParts(path isa.Path, x []float32, lo, hi int) (largest uint32) {
	var own float32
	args := loop.Quantise{Scales: &own}
	for part := lo; part < hi; part++ {
		aimAtPart(&args, x, part)
		wavg.On(path).LargestSizes(&args)
		largest = max(largest, math.Float32bits(own))
	}
	return largest
}

func roundParts(path isa.Path, dst []int8, x []float32, lo, hi int, reciprocal, rest float32) {
	var args loop.Quantise
	args.Reciprocal[0], args.Rest[0] = reciprocal, rest
	for part := lo; part < hi; part++ {
		aimAtPart(&args, x, part)
		args.Dst = &dst[part*loop.QuantisedValues]
		wavg.On(path).ToInt8(&args)
	}
}
