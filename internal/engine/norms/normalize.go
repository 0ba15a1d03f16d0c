package norms

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// groupLen is the most short vectors that share a call of a loop.
const groupLen = 32

// Normalize is kernels.Normalize on a SIMD path.
func Normalize(path isa.Path, dst, x []float32, dim int) {
	if len(x) == 0 {
		return
	}
	threads := parallel.Threads(len(x), squaresCost)
	if threads > 1 && len(x)/dim >= threads {
		parallel.Do(threads, len(x)/dim, func(lo, hi int) { normalize(path, dst[lo*dim:hi*dim], x[lo*dim:hi*dim], dim, 1) })
		return
	}
	normalize(path, dst, x, dim, threads)
}

func normalize(path isa.Path, dst, x []float32, dim, threads int) {
	switch {
	case dim%16 != 0 && dim < 256 && len(x) > 2*dim && &dst[0] == &x[0]:
		// A load would wait for the partial store that ends the vector before. A copy costs less.
		buffer := scratch.Float32.Get(piece)
		for some := range slices.Chunk(dst, piece/dim*dim) {
			normalizeShort(path, buffer.Values, some, dim)
			copy(some, buffer.Values)
		}
		scratch.Float32.Put(buffer)
	case dim <= piece:
		normalizeShort(path, dst, x, dim)
	default:
		for lo := 0; lo < len(x); lo += dim {
			normalizeLong(path, dst[lo:][:dim], x[lo:][:dim], threads)
		}
	}
}

// normalizeShort takes vectors in groups, which share a square root and stay in the first cache between their two passes.
func normalizeShort(path isa.Path, dst, x []float32, dim int) {
	var squares, factors [groupLen]float32
	args := loop.Normalize{Dim: dim, Squares: &squares[0], Factors: &factors[0], Distant: len(x) > cached}
	for lo, rows, allRare := 0, 0, false; lo < len(x); lo += rows * dim {
		rows = min(groupLen, int(uint32(min(piece, len(x)-lo))/uint32(dim))) // a 64-bit division would slow short calls
		out, in := dst[lo:][:rows*dim], x[lo:][:rows*dim]
		// Vectors that need float64 seldom come alone, and float32 may be very slow to find that it cannot take them.
		if allRare = (allRare || Extreme(in[0])) && normalizePrecisely(path, out, in, dim, nil); allRare {
			continue
		}
		args.Dst, args.X, args.Rows, args.Skipped = &out[0], &in[0], rows, false
		wavg.On(path).SumSquares(&args)
		wavg.On(path).DivideByNorms(&args)
		if args.Skipped {
			normalizePrecisely(path, out, out, dim, factors[:rows])
			allRare = slices.Max(factors[:rows]) == 0
		}
	}
}

// normalizePrecisely takes one group in float64. A vector whose entry in done is not 0 is normalised already, and is only copied.
// With a nil done it takes all or none: if float32 might have taken one of the vectors, it writes nothing and reports false.
func normalizePrecisely(path isa.Path, dst, x []float32, dim int, done []float32) bool {
	if done == nil && dim <= fewChannels {
		return inColumns(path, dst, x, nil, dim)
	}
	var (
		sums    [groupLen][2]float64
		factors [groupLen][3]float64
	)
	rows := len(x) / dim
	wavg.On(path).PreciseSums(&loop.PreciseSums{X: &x[0], Y: &x[0], Rows: rows, Dim: dim, Sums: &sums[0]})
	for i := range rows {
		squares := sums[i][0]
		if done == nil && loop.LeastSquares/2 < squares && squares < loop.MostSquares*2 {
			return false
		}
		if factors[i][0], factors[i][2] = 1, 1; done == nil || done[i] == 0 {
			factors[i][2] = inverseRoot(squares)
		}
	}
	wavg.On(path).PreciseMix(&loop.PreciseMix{Dst: &dst[0], X: &x[0], Y: &x[0], Rows: rows, Dim: dim, Factors: &factors[0]})
	return true
}

// normalizeLong takes one vector.
func normalizeLong(path isa.Path, dst, x []float32, threads int) {
	if threads > 1 {
		squares := tensorSquares(path, threads, [][]float32{x}, len(x))
		parallel.Do(threads, arith.DivideUp(len(x), block), func(lo, hi int) { divideBlocks(path, dst, x, lo, hi, squares) })
		return
	}
	divideBlocks(path, dst, x, 0, arith.DivideUp(len(x), block), Squares(path, x))
}

// divideBlocks divides blocks lo to hi of a vector by the root of its sum of squares.
func divideBlocks(path isa.Path, dst, x []float32, lo, hi int, squares float64) {
	for i := lo; i < hi; i++ {
		scale(path, blockOf(dst, i), blockOf(x, i), inverseRoot(squares), squares == 0 || Safe(squares))
	}
}

// inverseRoot is 1/√squares, or 0 for a zero vector.
func inverseRoot(squares float64) float64 {
	if squares == 0 {
		return 0
	}
	return 1 / math.Sqrt(squares)
}
