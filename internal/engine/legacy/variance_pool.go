package legacy

import (
	"math"
	"slices"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

const deviationCost parallel.Cost = 70

// InverseVariancePool is [InverseVarianceMean] with each position's variance estimated from its own Dim ≥ 2 values, Count×Dim.
// weights, unless nil, receives the weights, Count×Len, which add up to 1 in each item and are 0 where masked.
//
// Positions whose values are all equal share all the weight. A kept value that is not finite leaves its position
// without a variance, and makes the item and its kept weights NaN. An item that keeps nothing gives zeros in both outputs.
//
// The error is at most 2e-6 × the channel's largest kept |x|, however small a position's spread is beside its mean.
func InverseVariancePool(dst, weights []float32, b Batch) []float32 {
	dst = check.InverseVariancePool("kernels.InverseVariancePool", dst, weights, viewOf(&b))
	if len(b.Data) == 0 {
		return generic.InverseVariancePool(dst, weights, b)
	}
	path := isa.Current()
	if path.SIMD() && b.Count == 1 && hasSmallItems(&b) && mask.KeepsAll(b.Mask) {
		poolSmallItem(path, dst, weights, &b)
		return dst
	}
	j := job{path: path, b: b, dst: dst, also: weights}
	if !j.path.SIMD() {
		return j.run(&inverseVariancePool)
	}
	const elements = 16 << 10 // in a group, which stays in cache between its two passes
	return j.withDerivedWeights(inverseVariancePool.cost, elements/b.Dim, poolByOwnVariances)
}

var inverseVariancePool = kernel{
	cost:      deviationCost + sumCost,
	reference: func(j job) { generic.InverseVariancePool(j.dst, j.also, j.b) },
}

func poolByOwnVariances(group job) {
	b, n := &group.b, len(group.weights)
	buffer := scratch.Float64.Get(2 * (n + 16))
	spreads, sums := buffer.Values[:n], buffer.Values[n+16:]
	if mask.KeepsAll(b.Mask) || b.Dim < 32 { // short rows cost less than finding the padding
		group.deviations(spreads, sums, 0, n)
	} else {
		for item := range b.Count {
			keeps := mask.ItemOf(b.Mask, item, b.Len)
			group.deviations(spreads, sums, item*b.Len+max(keeps.First(), 0), item*b.Len+keeps.Last()+1)
		}
	}

	group.keepFlags(group.weights)
	spreadWeights(group.path, group.weights, spreads, sums, b)
	scratch.Float64.Put(buffer)

	if hasSmallItems(b) {
		gatherItems(group.path, group.dst, b, group.weights)
	} else {
		group.run(&weightedMean)
	}
	shareOut(group.also, group.weights, b.Len)
}

// smallLen is the most positions that a small item has.
const smallLen = 32

// hasSmallItems reports whether an item is pooled sooner than a tile is set up, and yet is worth a call of its own.
func hasSmallItems(b *Batch) bool {
	return b.Len <= smallLen && 48 <= b.Len*b.Dim && b.Len*b.Dim <= 512
}

// poolSmallItem is poolByOwnVariances for a lone item without a mask, and gives the same bits.
func poolSmallItem(path isa.Path, dst, shares []float32, b *Batch) {
	var room [smallLen]float32
	var spreads, sums [smallLen]float64
	weights := room[:b.Len]
	for i := range weights {
		weights[i] = 1
	}
	deviations(path, spreads[:b.Len], sums[:], b.Data, b.Dim)
	spreadWeights(path, weights, spreads[:], sums[:], b)
	gatherItems(path, dst, b, weights)
	shareOut(shares, weights, b.Len)
}

// spreadWeights turns flags of 0 and 1 into weights, given what deviations has found.
func spreadWeights(path isa.Path, weights []float32, spreads, sums []float64, b *Batch) {
	args, n := loop.SpreadWeights{InverseDim: 1 / float64(b.Dim)}, len(weights)
	for i := 0; i < n; i += elementwiseBlock {
		args.Weights, args.Sums, args.Squares, args.N = &weights[i], &sums[i], &spreads[i], min(elementwiseBlock, n-i)
		wavg.OldSpreadWeights(path, &args)
	}
	for i := 0; args.Rare && i < n; i += b.Len {
		if item := weights[i:][:b.Len]; slices.ContainsFunc(item, func(w float32) bool { return w != w }) {
			invertAndShare(item, spreads[i:][:b.Len])
		}
	}
}

var smallPositions = func() (positions [smallLen]int32) {
	for i := range positions {
		positions[i] = int32(i)
	}
	return positions
}()

// gatherItems is the weighted mean of each of a batch's small items.
func gatherItems(path isa.Path, dst []float32, b *Batch, weights []float32) {
	rows := loop.Gather{Keys: unsafe.Pointer(&smallPositions), KeyStep: 4, KeyScale: 4 * b.Dim, Rows: b.Len, Width: b.Dim}
	for item := range b.Count {
		rows.Dst, rows.Table, rows.Weights = &dst[item*b.Dim], &b.Data[item*b.Len*b.Dim], &weights[item*b.Len]
		if setDivisor(&rows, weights[item*b.Len:][:b.Len]) {
			wavg.OldGatherWeighted(path, &rows)
		} else {
			clear(dst[item*b.Dim:][:b.Dim])
		}
	}
}

// shareOut sets shares, unless nil, to the weights scaled to add up to 1 in each item.
func shareOut(shares, weights []float32, length int) {
	for i := 0; i < len(shares); i += length {
		item := weights[i:][:length]
		share := 1 / totalWeight(item)
		for position, w := range item {
			shares[i+position] = 0
			if w != 0 {
				shares[i+position] = float32(float64(w) * share)
			}
		}
	}
}

// keepFlags writes 1 for each kept position and 0 for each masked one.
func (j *job) keepFlags(flags []float32) {
	if !mask.KeepsAll(j.b.Mask) && !mask.IsLengths(j.b.Mask) {
		flagWeights(j.path, flags, j.b.Mask, nil, 0)
		return
	}
	clear(flags)
	for item := range j.b.Count {
		kept := flags[item*j.b.Len:][:j.length(item)]
		for i := range kept {
			kept[i] = 1
		}
	}
}

// invertAndShare sets weights in proportion to 1/spreads, adding up to 1. A spread of +Inf always gets 0.
func invertAndShare(weights []float32, spreads []float64) {
	total := 0.0
	for i, spread := range spreads {
		spreads[i] = 1 / spread
		total += spreads[i]
	}
	if math.IsInf(total, 1) { // the positions without spread share all the weight
		total = 0
		for i, inverse := range spreads {
			spreads[i] = 0
			if math.IsInf(inverse, 1) {
				spreads[i] = 1
				total++
			}
		}
	}
	share := 1 / total
	for i, inverse := range spreads {
		weights[i] = 0
		if inverse != 0 {
			weights[i] = float32(inverse * share)
		}
	}
}

// deviations runs wavg.OldDeviations on the batch's positions lo to hi.
func (j *job) deviations(squares, sums []float64, lo, hi int) {
	path, x, dim := j.path, j.b.Data, j.b.Dim
	if threads := parallel.Threads((hi-lo)*dim, deviationCost); threads > 1 && !j.serial {
		parallel.Do(threads, hi-lo, func(from, to int) { deviations(path, squares[lo+from:lo+to], sums[lo+from:], x[(lo+from)*dim:], dim) })
	} else if lo < hi {
		deviations(path, squares[lo:hi], sums[lo:], x[lo*dim:], dim)
	}
}

func deviations(path isa.Path, squares, sums []float64, x []float32, dim int) {
	// Distances from a first value that is an outlier cancel by up to their number, which float64 can afford for so many.
	const piece = 16 << 10
	if dim <= piece {
		for lo, step := 0, 4*piece/max(dim, minLanes); lo < len(squares); lo += step {
			wavg.OldDeviations(path, &loop.Deviations{X: &x[lo*dim], Rows: min(step, len(squares)-lo), Dim: dim, Sums: &sums[lo], Squares: &squares[lo]})
		}
		return
	}
	// A longer row merges its pieces, which gives the distances from its mean.
	for i := range squares {
		var mean, spread float64
		for done := 0; done < dim; done += piece {
			part := x[i*dim+done:][:min(piece, dim-done)]
			deviations(path, squares[i:i+1], sums[i:], part, len(part))
			n := float64(len(part))
			shift, share := float64(part[0])+sums[i]/n-mean, n/(float64(done)+n)
			spread += squares[i] - sums[i]*sums[i]/n + float64(shift*shift*share*float64(done))
			mean += float64(shift * share)
		}
		squares[i], sums[i] = spread, 0
	}
}
