package kernels

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
)

const (
	gatherCost cost = 60

	// The most that one call of the loop takes.
	gatherRows     = 128
	gatherElements = 1 << 17
)

// MeanOf is Σw·v/Σw over vectors of equal length: a centroid, or an average of checkpoints. dst may be one of the vectors.
//
// weights has one for each vector, or is nil for uniform, with the rules and the bound of [WeightedMean].
// Without vectors, dst may have any length and is set to zeros.
func MeanOf[V ~[]float32](dst []float32, vectors []V, weights []float32) []float32 {
	dst = check.MeanOf("kernels.MeanOf", dst, vectors, weights)
	path := currentPath()
	if !path.SIMD() {
		return generic.MeanOf(dst, vectors, weights)
	}
	// A slice begins with the address of its first element.
	addresses := unsafe.Pointer(unsafe.SliceData(vectors))
	g := gathering{path: path, dst: dst, weights: weights, keys: addresses, count: len(vectors), keySize: int(unsafe.Sizeof(dst)), keyScale: 1}
	g.run()
	return dst
}

// GatherMean is the weighted mean of the rows that ids names, in a row-major table whose rows have dim values:
// a sentence's static embedding, in one call. An id may repeat. One outside the table panics, whatever its weight.
//
// weights[i] goes with ids[i], and nil is uniform, with the rules and the bound of [WeightedMean]. No ids give zeros.
func GatherMean[I Index](dst, table []float32, dim int, ids []I, weights []float32) []float32 {
	dst = check.GatherMean("kernels.GatherMean", dst, table, dim, ids, weights)
	path := currentPath()
	if !path.SIMD() {
		return generic.GatherMean(dst, table, dim, ids, weights)
	}
	keys := unsafe.Pointer(unsafe.SliceData(ids))
	g := gathering{path: path, dst: dst, weights: weights, table: table, keys: keys, count: len(ids), keySize: int(unsafe.Sizeof(I(0))), keyScale: 4 * dim}
	g.run()
	return dst
}

// gathering is the mean of rows that lie anywhere, found as loop.Gather says.
type gathering struct {
	path                     isa.Path
	dst, table, weights      []float32
	keys                     unsafe.Pointer
	count, keySize, keyScale int
	total                    float64 // of the weights
}

func (g *gathering) run() {
	g.total = float64(g.count)
	if g.weights != nil {
		g.total = totalWeight(g.weights)
	}
	if g.total == 0 || len(g.dst) == 0 {
		clear(g.dst)
		return
	}
	const tile = 64 // channels
	if threads := threadsFor(g.count, gatherCost*cost(len(g.dst))); threads > 1 && len(g.dst) > tile {
		shared := *g
		inParallel(threads, (len(g.dst)+tile-1)/tile, func(lo, hi int) { shared.channels(lo*tile, min(hi*tile, len(shared.dst))) })
		return
	}
	g.channels(0, len(g.dst))
}

// channels computes dst[lo:hi].
func (g *gathering) channels(lo, hi int) {
	args := loop.Gather{
		Scale: 1 / g.total, Table: unsafe.SliceData(g.table), KeyScale: g.keyScale,
		InFloat64: math.Abs(g.total) < float64(g.count)*0x1p-23, // so small a divisor would magnify what underflow loses
	}
	width := gatherElements / min(g.count, gatherRows) &^ 63
	var carry []float64
	if g.count > gatherRows {
		buffer := scratch.Float64.Get(min(width, hi-lo+15))
		defer scratch.Float64.Put(buffer)
		carry, args.Carry = buffer.Values, &buffer.Values[0]
	}
	for ; lo < hi; lo += width {
		args.Dst, args.First, args.Width = nil, lo, min(width, hi-lo)
		clear(carry)
		for row := 0; row < g.count; row += gatherRows {
			if g.count-row <= gatherRows {
				args.Dst = &g.dst[lo]
			}
			g.addRows(args, row, min(gatherRows, g.count-row))
		}
	}
}

// addRows runs the loop on n rows, from first on.
func (g *gathering) addRows(args loop.Gather, first, n int) {
	args.Keys, args.KeyStep, args.Rows = unsafe.Add(g.keys, first*g.keySize), g.keySize, n
	if g.keySize < 8 {
		var ids [gatherRows]int64
		switch g.keySize { // the ids are checked, so none is negative
		case 1:
			widenIDs[uint8](ids[:n], args.Keys)
		case 2:
			widenIDs[uint16](ids[:n], args.Keys)
		default:
			widenIDs[uint32](ids[:n], args.Keys)
		}
		args.Keys, args.KeyStep = unsafe.Pointer(&ids), 8
	}
	if g.weights == nil {
		wavg.GatherSum(g.path, &args)
		return
	}
	args.Weights = &g.weights[first]
	wavg.GatherWeighted(g.path, &args)
}

func widenIDs[I Index](wide []int64, ids unsafe.Pointer) {
	for i, id := range unsafe.Slice((*I)(ids), len(wide)) {
		wide[i] = int64(id)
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
