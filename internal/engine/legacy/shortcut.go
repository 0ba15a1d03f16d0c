package legacy

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// A tile takes longer to set up than a small batch takes to add up. These functions give such a batch the bits
// that a tile would. They report false for any other batch or any rare value, and leave the work to the tiles.

// blockMean serves items of few positions, and divides their sums by divisor.
func blockMean(path isa.Path, dst []float32, b *Batch, divisor int) bool {
	if !path.SIMD() || !mask.KeepsAll(b.Mask) || len(b.Data) == 0 || len(b.Data) > segmentLanes ||
		b.Len > loop.ColumnBlock || b.Dim == 1 && b.Count > fewRows {
		return false
	}
	args := loop.OldBlock{Dst: &dst[0], X: &b.Data[0], Count: b.Count, Len: b.Len, Dim: b.Dim, Divisor: float32(divisor)}
	wavg.OldBlockMean(path, &args)
	return !args.Rare
}

// fewRows is the most short rows that are quicker added up one by one than side by side.
const fewRows = 8

func isLoneRow(path isa.Path, b *Batch) bool {
	return b.Count == 1 && b.Dim == 1 && shortSums <= b.Len && b.Len <= segmentLanes && mask.KeepsAll(b.Mask) && path.SIMD()
}

func rowSum(path isa.Path, dst []float32, b *Batch) bool {
	if !isLoneRow(path, b) {
		return false
	}
	row := loop.Row{X: b.Data}
	wavg.OldRowSum(path, &row)
	return rowQuotient(dst, row.Sum, 1)
}

func rowMean(path isa.Path, dst []float32, b *Batch, weights []float32) bool {
	if !isLoneRow(path, b) {
		return false
	}
	var row loop.Row // a literal would be built apart and copied, which stalls
	row.X, row.Weights, row.Significant, row.Total = b.Data, unsafe.SliceData(weights), math.MaxInt32, float64(b.Len)
	wavg.OldRowSum(path, &row)
	return row.Heaviest <= signBit && float64(2*lightest(b.Len)) <= row.Total && row.Total <= math.MaxFloat32 && rowQuotient(dst, row.Sum, row.Total)
}

func rowPositionMean(path isa.Path, dst []float32, b *Batch) bool {
	if !isLoneRow(path, b) {
		return false
	}
	row := loop.Row{X: b.Data}
	wavg.OldRowPositionSum(path, &row)
	return rowQuotient(dst, row.Sum, triangular(float64(b.Len)))
}

// rowQuotient is wavg.OldQuotient for a weight large enough to rule out underflow.
func rowQuotient(dst []float32, sum, weight float64) bool {
	x := float32(sum / weight)
	if x-x != 0 {
		return false
	}
	dst[0] = x
	return true
}

func rowExtreme(path isa.Path, dst []float32, b *Batch, lower bool) bool {
	if !isLoneRow(path, b) {
		return false
	}
	row := loop.Row{X: b.Data}
	wavg.OldRowExtremes(path, &row)
	const infinity = 0x7f800000
	if max(row.SignedMax, int32(row.UnsignedMax^signBit)) > infinity {
		return false
	}
	// Negative floats are the greatest unsigned, and ordered backwards.
	bits := row.UnsignedMin
	if lower && row.UnsignedMax >= signBit {
		bits = row.UnsignedMax
	} else if !lower && row.SignedMax >= 0 {
		bits = uint32(row.SignedMax)
	}
	dst[0] = math.Float32frombits(bits)
	return true
}
