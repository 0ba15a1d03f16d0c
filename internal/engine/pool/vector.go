package pool

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// One vector takes less time to add up than a tile takes to set up. So the sums and the extremes give it straight to their fold,
// with the planes on the stack. They report whether they have set dst, to the bits that a tile gives, and leave
// to a tile any result that might be rare.

// vectorBlock makes a block of a batch that is one row, and reports whether a tile would read it as that block. It may be padded.
func vectorBlock(path isa.Path, k *loop.Block, b *batch, weights []float32) bool {
	if b.Count != 1 || b.Dim != 1 || b.IsSplit() || b.Len > blockLanes(b, lightCost, true) {
		return false
	}
	x, inPlace := b.Floats()
	if !inPlace {
		return false
	}
	layout, run := layoutOf(b, lightCost, weights != nil), read.Run{Hi: b.Len, Kept: b.Len}
	if read.IsMasked(b) {
		if run = read.RunOf(path, b, 0); run.HasHoles() || layout == loop.SideBySide {
			return false
		}
	}
	if run.Kept == 0 {
		return false
	}
	k.X, k.Layout, k.Items, k.Len, k.Channels, k.Stride = &x[run.Lo], layout, 1, run.Kept, 1, 1
	if weights != nil {
		k.Weights = &weights[run.Lo]
	}
	return true
}

// An entry is as much of a plane as a fold of one output touches.
type entry[E float32 | float64 | uint32] [16]E

// plane views the entry as a whole plane. That claims more memory than it has, so the pointer checks of -race must be off.
//
//go:nocheckptr
func (e *entry[E]) plane() *loop.Plane[E] { return (*loop.Plane[E])(unsafe.Pointer(e)) }

func sumOfVector(path isa.Path, dst []float32, b *batch, kind f64.Kind, weights []float32) bool {
	var args loop.Fold
	if !vectorBlock(path, &args.Block, b, weights) {
		return false
	}
	var sum entry[float64]
	args.Sum = sum.plane()
	total := totalOf(args.Len, kind == f64.PositionMean)
	switch {
	case kind == f64.PositionMean:
		args.Origin = 1
		wavg.On(path).RankedSums(&args)
	case weights == nil:
		wavg.On(path).Sums(&args)
	default:
		var weight entry[float64]
		var largest, seen entry[uint32]
		args.Weight, args.Largest, args.Seen = weight.plane(), largest.plane(), seen.plane()
		wavg.On(path).WeightedSums(&args)
		total = weight[0]
		faint := sum[0]*sum[0] < 4*loop.LeastProductSum*loop.LeastProductSum
		if faint || kind == f64.Mean && (largest[0] > signBit || total > math.MaxFloat64) {
			return false
		}
	}
	result := float32(sum[0])
	if kind != f64.Sum {
		result = float32(sum[0] / total)
	}
	return setIf(dst, result, result-result == 0)
}

func extremeOfVector(path isa.Path, dst []float32, b *batch, kind f64.Kind) bool {
	var args loop.Fold
	if !vectorBlock(path, &args.Block, b, nil) {
		return false
	}
	var extreme, check entry[float32]
	args.Peak, args.Trough, args.Check = extreme.plane(), extreme.plane(), check.plane()
	if kind == f64.Max {
		wavg.On(path).Maxima(&args)
	} else {
		wavg.On(path).Minima(&args)
	}
	return setIf(dst, extreme[0], extreme[0] != 0 && !isRare(check[0]))
}

func setIf(dst []float32, result float32, ok bool) bool {
	if ok {
		dst[0] = result
	}
	return ok
}
