package legacy

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

const gatherCost parallel.Cost = 60

// The most channels that the loop holds in registers, and that one call of it takes.
const gatherTile, gatherWidth = 64, 2048

// MeanOf is Σw·v/Σw over vectors of equal length: a centroid, or an average of checkpoints. dst may be one of the vectors.
//
// weights has one for each vector, or is nil for uniform, with the rules and the bound of [WeightedMean].
// Without vectors, dst may have any length and is set to zeros.
func MeanOf[V ~[]float32](dst []float32, vectors []V, weights []float32) []float32 {
	dst = check.MeanOf("kernels.MeanOf", dst, vectors, weights)
	path := isa.Current()
	if !path.SIMD() {
		return generic.MeanOf(dst, vectors, weights)
	}
	var rows loop.Gather // a slice begins with the address of its first element
	rows.Keys, rows.KeyStep, rows.KeyScale = unsafe.Pointer(unsafe.SliceData(vectors)), int(unsafe.Sizeof(dst)), 1
	rows.Rows = len(vectors)
	gatherMean(path, dst, &rows, weights)
	return dst
}

// GatherMean is the weighted mean of the rows that ids names, in a row-major table whose rows have dim values:
// a sentence's static embedding, in one call. An id may repeat. One outside the table panics, whatever its weight.
//
// weights[i] goes with ids[i], and nil is uniform, with the rules and the bound of [WeightedMean]. No ids give zeros.
func GatherMean[I Index](dst, table []float32, dim int, ids []I, weights []float32) []float32 {
	dst = check.GatherMean("kernels.GatherMean", dst, table, dim, ids, weights)
	path := isa.Current()
	if !path.SIMD() {
		return generic.GatherMean(dst, table, dim, ids, weights)
	}
	var rows loop.Gather
	rows.Keys, rows.KeyStep, rows.KeyScale = unsafe.Pointer(unsafe.SliceData(ids)), int(unsafe.Sizeof(I(0))), 4*dim
	rows.Table, rows.Rows = unsafe.SliceData(table), len(ids)
	if rows.KeyStep < 4 {
		wide := positionLists.Get(len(ids))
		defer positionLists.Put(wide)
		for i, id := range ids {
			wide.Values[i] = int(id)
		}
		rows.Keys, rows.KeyStep = unsafe.Pointer(unsafe.SliceData(wide.Values)), int(unsafe.Sizeof(0))
	}
	gatherMean(path, dst, &rows, weights)
	return dst
}

// gatherMean sets dst to the mean of the rows that all names.
func gatherMean(path isa.Path, dst []float32, all *loop.Gather, weights []float32) {
	all.Weights = unsafe.SliceData(weights)
	if !setDivisor(all, weights) || len(dst) == 0 {
		clear(dst)
		return
	}
	if all.Rows <= gatherStep(all.Rows, len(dst)) && len(dst) <= gatherWidth {
		all.Dst, all.Width = &dst[0], len(dst)
		gather(path, all)
	} else if len(dst) <= gatherTile && all.Rows >= 2*gatherPart {
		gatherParts(path, dst, all)
	} else if threads := parallel.Threads(all.Rows, gatherCost*parallel.Cost(len(dst))); threads > 1 && len(dst) > gatherTile {
		shared := *all
		parallel.Do(threads, (len(dst)+gatherTile-1)/gatherTile, func(lo, hi int) {
			gatherChannels(path, dst, &shared, lo*gatherTile, min(hi*gatherTile, len(dst)))
		})
	} else {
		gatherChannels(path, dst, all, 0, len(dst))
	}
}

// setDivisor has the rows divided by the sum of their weights, and reports false if that is 0.
func setDivisor(all *loop.Gather, weights []float32) bool {
	total := float64(all.Rows)
	if weights != nil {
		total = totalWeight(weights)
	}
	all.Scale = 1 / total
	all.InFloat64 = math.Abs(total) < float64(all.Rows)*0x1p-23 // so small a divisor would magnify what underflow loses
	return total != 0
}

// gatherStep is how many rows one call of the loop takes: no more than the prefetcher can follow, if they are wide and outgrow the cache.
func gatherStep(rows, dim int) int {
	if dim > 2*gatherTile && int64(rows)*int64(dim) > 1<<17 {
		return 16
	}
	return 128
}

// gatherChannels computes dst[lo:hi] in calls of bounded size.
func gatherChannels(path isa.Path, dst []float32, all *loop.Gather, lo, hi int) {
	args, step := *all, gatherStep(all.Rows, len(dst))
	var carry []float64
	if all.Rows > step {
		buffer := scratch.Float64.Get(min(gatherWidth, hi-lo+15))
		defer scratch.Float64.Put(buffer)
		carry, args.Carry = buffer.Values, &buffer.Values[0]
	}
	for ; lo < hi; lo += gatherWidth {
		args.Dst, args.First, args.Width = &dst[lo], lo, min(gatherWidth, hi-lo)
		clear(carry)
		gatherRows(path, &args, 0, all.Rows, step)
	}
}

// gatherPart is the fewest rows that a thread takes of a mean too narrow to share out by channels.
const gatherPart = 2 << 10

// gatherParts adds up parts of the rows apart. They depend only on the number of rows, and so do the sums.
func gatherParts(path isa.Path, dst []float32, all *loop.Gather) {
	parts := min(all.Rows/gatherPart, maxParts)
	buffer := scratch.Float64.Get(parts * gatherTile)
	defer scratch.Float64.Put(buffer)
	sums := buffer.Values
	clear(sums)
	all.Dst, all.Width = nil, len(dst)
	if threads := parallel.Threads(all.Rows, gatherCost*parallel.Cost(max(len(dst), minLanes))); threads > 1 {
		shared := *all
		parallel.Do(threads, parts, func(lo, hi int) { gatherSomeParts(path, sums, shared, lo, hi) })
	} else {
		gatherSomeParts(path, sums, *all, 0, parts)
	}
	for c := range dst {
		sum := 0.0
		for i := c; i < len(sums); i += gatherTile {
			sum += sums[i]
		}
		dst[c] = float32(sum * all.Scale)
	}
}

func gatherSomeParts(path isa.Path, sums []float64, all loop.Gather, lo, hi int) {
	size := divideUp(all.Rows, len(sums)/gatherTile)
	for part := lo; part < hi; part++ {
		all.Carry = &sums[part*gatherTile]
		gatherRows(path, &all, part*size, min((part+1)*size, all.Rows), gatherStep(all.Rows, all.Width))
	}
}

// gatherRows adds rows lo to hi, step at a time. Only the last call writes to Dst.
func gatherRows(path isa.Path, all *loop.Gather, lo, hi, step int) {
	args := *all
	for row := lo; row < hi; row += step {
		args.Dst, args.Keys, args.Rows = nil, unsafe.Add(all.Keys, row*all.KeyStep), min(step, hi-row)
		if all.Weights != nil {
			args.Weights = &unsafe.Slice(all.Weights, all.Rows)[row]
		}
		if row+args.Rows == hi {
			args.Dst = all.Dst
		}
		gather(path, &args)
	}
}

func gather(path isa.Path, args *loop.Gather) {
	if args.Weights == nil {
		wavg.OldGatherSum(path, args)
	} else {
		wavg.OldGatherWeighted(path, args)
	}
}

// totalWeight is Σw to at least 25 bits, however much it cancels.
func totalWeight(weights []float32) float64 {
	var net, gross float64
	for _, w := range weights {
		net += float64(w)
		gross += math.Abs(float64(w))
	}
	if math.Abs(net) >= gross*float64(len(weights))*0x1p-28 {
		return net
	}
	var sum exact.Sum
	for _, w := range weights {
		sum.Add(float64(w))
	}
	return sum.Float64()
}
