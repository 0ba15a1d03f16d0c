package kernels

import (
	"math"
	"slices"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

const (
	normalizeCost parallel.Cost = 100

	// squaresPiece is the most squares that are added in float32.
	squaresPiece = 2048
)

// Normalize scales each run of dim values to unit L2 norm, x/√Σx². dst may be x.
//
// A zero vector stays zero. A NaN makes its whole vector NaN; an infinity becomes NaN, and the finite values beside it 0.
//
// The relative error is at most 2e-6, and no square overflows or underflows on the way.
func Normalize(dst, x []float32, dim int) []float32 {
	dst = check.Normalize("kernels.Normalize", dst, x, dim)
	if len(x) == 0 {
		return dst
	}
	path, threads := isa.Current(), parallel.Threads(len(x), normalizeCost)
	if threads > 1 && len(x)/dim >= threads {
		out := dst
		parallel.Do(threads, len(x)/dim, func(lo, hi int) { normalize(path, out[lo*dim:hi*dim], x[lo*dim:hi*dim], dim, 1) })
	} else {
		normalize(path, dst, x, dim, threads)
	}
	return dst
}

func normalize(path isa.Path, dst, x []float32, dim, threads int) {
	switch {
	case !path.SIMD():
		generic.Normalize(dst, x, dim)
	case dim%16 != 0 && dim < 256 && len(x) > 2*dim && check.Same(dst, x):
		// A load would wait for the partial store that ends the vector before. A copy costs less.
		buffer := scratch.Float32.Get(squaresPiece)
		for group := range slices.Chunk(dst, squaresPiece/dim*dim) {
			normalizeShort(path, buffer.Values, group, dim)
			copy(group, buffer.Values)
		}
		scratch.Float32.Put(buffer)
	case dim <= squaresPiece:
		normalizeShort(path, dst, x, dim)
	default:
		pieces := scratch.Float32.Get((dim + squaresPiece - 1) / squaresPiece)
		for lo := 0; lo < len(x); lo += dim {
			normalizeLong(path, dst[lo:][:dim], x[lo:][:dim], pieces.Values, threads)
		}
		scratch.Float32.Put(pieces)
	}
}

// normalizeShort takes vectors in groups, which share a square root and stay in the first cache between their two passes.
func normalizeShort(path isa.Path, dst, x []float32, dim int) {
	var squares, factors [32]float32
	args := loop.Normalize{Dim: dim, Squares: &squares[0], Factors: &factors[0]}
	group := min(len(squares), squaresPiece/dim)
	for lo, left := 0, len(x)/dim; left > 0; lo, left = lo+group*dim, left-group {
		args.Dst, args.X, args.Rows, args.Skipped = &dst[lo], &x[lo], min(group, left), false
		wavg.SumSquares(path, &args)
		wavg.DivideByNorms(path, &args)
		for i := 0; args.Skipped && i < args.Rows; i++ {
			if row := dst[lo+i*dim:][:dim]; !safeSquares(float64(squares[i])) {
				normalizeRare(row, row)
			}
		}
	}
}

// normalizeLong takes one vector, and adds the sums of its pieces in float64.
func normalizeLong(path isa.Path, dst, x, pieces []float32, threads int) {
	if threads > 1 {
		parallel.Do(threads, len(pieces), func(lo, hi int) { squarePieces(path, pieces[lo:hi], x[lo*squaresPiece:]) })
	} else {
		squarePieces(path, pieces, x)
	}
	sum := 0.0
	for _, piece := range pieces {
		sum += float64(piece)
	}
	switch factor := float32(1 / math.Sqrt(sum)); {
	case !safeSquares(sum):
		normalizeRare(dst, x)
	case threads > 1:
		parallel.Do(threads, len(x), func(lo, hi int) { scale(path, dst[lo:hi], x[lo:hi], factor) })
	default:
		scale(path, dst, x, factor)
	}
}

func squarePieces(path isa.Path, pieces, x []float32) {
	for i := range pieces {
		pieces[i] = sumSquares(path, x[i*squaresPiece:min((i+1)*squaresPiece, len(x))])
	}
}

// sumSquares takes 1 to squaresPiece values.
func sumSquares(path isa.Path, x []float32) (sum float32) {
	wavg.SumSquares(path, &loop.Normalize{X: &x[0], Rows: 1, Dim: len(x), Squares: &sum})
	return sum
}

func safeSquares(sum float64) bool { return loop.LeastSquares <= sum && sum <= loop.MostSquares }

// normalizeRare takes one vector that is zero, or whose squares do not fit float32.
func normalizeRare(dst, x []float32) {
	if slices.ContainsFunc(x, func(v float32) bool { return v != 0 }) {
		generic.Normalize(dst, x, len(x))
	} else {
		copy(dst, x)
	}
}
