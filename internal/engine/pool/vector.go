package pool

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A plain vector is a block as it lies, and has one output. It takes less time to add up than a tile takes to set up,
// so the kernels that memory bounds give it straight to their fold, with the partial on the stack.
// Each …OfVector function reports whether it has set dst, to the bits that a tile gives. Anything near rare is left to the tile.

// isVector reports whether the batch is one unmasked row that fits a block with so much room.
func isVector(b *view.Batch[float32], room uint) bool {
	return b.Count == 1 && b.Dim == 1 && uint(b.Len-1) < room && b.IsDense() && mask.KeepsAll(b.Mask)
}

// vectorRun is the positions of a batch that is a plain vector, or one but for its padding. It is otherwise empty.
// To get the bits that a tile gives, a padded run must be long enough to be added along, and start where the tile would start it.
func vectorRun(path isa.Path, b *view.Batch[float32]) (lo, hi int) {
	switch {
	case isVector(b, lightLanes):
		return 0, b.Len
	case b.Count != 1 || b.Dim != 1 || b.Len < shortLightRows || b.Len > blockLanes || !b.IsDense():
		return 0, 0
	case mask.IsLengths(b.Mask):
		hi = int(mask.Length(b.Mask, 0))
	default:
		if first, end, solid := read.Trim(path, &b.Mask, 0, b.Len); solid {
			lo, hi = first, end
		}
	}
	if hi-lo < shortLightRows || lo > 0 && b.Len < shortHeavyRows {
		return 0, 0
	}
	return lo, hi
}

// aimAtVector fills in a block, in the order of sums that a tile would choose.
func aimAtVector(k *loop.Block, x []float32, shortRows int) {
	k.X, k.Items, k.Len, k.Channels, k.Stride, k.SideStride, k.AlongRows = &x[0], 1, len(x), 1, 1, 1, len(x) >= shortRows
}

// An entry is as much of a plane as a fold of one output touches.
type entry[E float32 | float64 | uint32] [minLanes]E

// plane claims more room than the entry has, which the pointer checks of -race would stop the program for.
//
//go:nocheckptr
func (e *entry[E]) plane() *loop.Plane[E] { return (*loop.Plane[E])(unsafe.Pointer(e)) }

// setQuotient sets dst to sum/weight if that is finite.
func setQuotient(dst []float32, sum, weight float64) bool {
	x := float32(sum / weight)
	if x-x != 0 {
		return false
	}
	dst[0] = x
	return true
}

// setWeightedQuotient is setQuotient unless products may have underflowed, or the weight is beyond float32.
// seen is the bits that any value has.
func setWeightedQuotient(dst []float32, sum, weight float64, seen uint32) bool {
	if weight == 0 { // nothing was added
		weight = 1
	}
	return (math.Abs(sum) >= 2*loop.LeastWeightedSum || seen&^signBit == 0) && weight <= math.MaxFloat32 && setQuotient(dst, sum, weight)
}

func sumOfVector(path isa.Path, dst, x []float32, by divisor) bool {
	var args loop.Sums
	var sum entry[float64]
	aimAtVector(&args.Block, x, shortLightRows)
	args.Sum = sum.plane()
	if wavg.On(path).Sums(&args); by == byOne {
		return setQuotient(dst, sum[0], 1)
	}
	return setQuotient(dst, sum[0], float64(len(x)))
}

func positionMeanOfVector(path isa.Path, dst, x []float32) bool {
	var args loop.Sums
	var sum entry[float64]
	aimAtVector(&args.Block, x, shortLightRows)
	args.Sum = sum.plane()
	wavg.On(path).RankedSums(&args)
	return setQuotient(dst, sum[0], triangular(float64(len(x))))
}

func weightedSumOfVector(path isa.Path, dst, x, weights []float32, by divisor) bool {
	var args loop.WeightedSums
	var sum, weight entry[float64]
	var largest, seen entry[uint32]
	aimAtVector(&args.Block, x, shortWeightedRows)
	args.Weights, args.Sum, args.Weight, args.LargestWeight, args.Seen = &weights[0], sum.plane(), weight.plane(), largest.plane(), seen.plane()
	if wavg.On(path).WeightedSums(&args); by == byOne {
		weight[0] = 1
	}
	return largest[0] <= signBit && setWeightedQuotient(dst, sum[0], weight[0], seen[0])
}

func precisionMeanOfVector(path isa.Path, dst, variance, x, variances []float32) bool {
	var args loop.PrecisionSums
	var sum, weight entry[float64]
	var seen entry[uint32]
	aimAtVector(&args.Block, x, shortWeightedRows)
	args.Second, args.Sum, args.Weight, args.Seen = &variances[0], sum.plane(), weight.plane(), seen.plane()
	if wavg.On(path).PrecisionSums(&args); !setWeightedQuotient(dst, sum[0], weight[0], seen[0]) {
		return false
	}
	if variance != nil {
		variance[0] = float32(loop.UnitPrecision / weight[0])
	}
	return true
}

func extremeOfVector(path isa.Path, dst, x []float32, least bool) bool {
	var args loop.Peaks
	var peak, check entry[float32]
	var signs entry[uint32]
	aimAtVector(&args.Block, x, 0)
	args.Peak, args.Check, args.Signs = peak.plane(), check.plane(), signs.plane()
	if foldPeaks(path, &args, least); check[0] != check[0] {
		return false
	}
	dst[0] = math.Float32frombits(math.Float32bits(peak[0])&^signBit | signs[0]&signBit)
	return true
}
