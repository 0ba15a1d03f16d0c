package norms

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
)

const backwardCost parallel.Cost = 400

// Backward is kernels.NormalizeBackward on a SIMD path.
func Backward(path isa.Path, dx, x []float32, dim int, dy []float32) {
	if len(dx) == 0 {
		return
	}
	if threads := min(parallel.Threads(len(x), backwardCost), len(x)/dim); threads > 1 {
		parallel.Do(threads, len(x)/dim, func(lo, hi int) { backward(path, dx[lo*dim:hi*dim], x[lo*dim:hi*dim], dim, dy[lo*dim:hi*dim]) })
		return
	}
	backward(path, dx, x, dim, dy)
}

// backward takes a group of short vectors at a time, or one long vector block by block.
func backward(path isa.Path, dx, x []float32, dim int, dy []float32) {
	if dim <= fewChannels {
		for lo := 0; lo < len(x); lo += loop.ColumnLen * dim {
			inColumns(path, dx[lo:], x[lo:min(lo+loop.ColumnLen*dim, len(x))], dy[lo:], dim)
		}
		return
	}
	var (
		sums    [groupLen][2]float64
		factors [groupLen][3]float64
	)
	most := min(groupLen, max(piece/dim, 1))
	for lo, left := 0, len(x)/dim; left > 0; lo, left = lo+most*dim, left-most {
		rows := min(most, left)
		for channel := 0; channel < dim; channel += block {
			earlier := sums[0]
			wavg.On(path).PreciseSums(&loop.PreciseSums{X: &x[lo+channel], Y: &dy[lo+channel], Rows: rows, Dim: min(block, dim-channel), Sums: &sums[0]})
			if channel > 0 {
				sums[0][0], sums[0][1] = sums[0][0]+earlier[0], sums[0][1]+earlier[1]
			}
		}
		// dx is (|x|²·dy − (x·dy)·x)/|x|³.
		for i := range rows {
			squares, along := sums[i][0], sums[i][1]
			inverse := inverseRoot(squares)
			factors[i][0], factors[i][1], factors[i][2] = -along, squares, inverse*inverse*inverse
		}
		for channel := 0; channel < dim; channel += block {
			at := lo + channel
			wavg.On(path).PreciseMix(&loop.PreciseMix{Dst: &dx[at], X: &x[at], Y: &dy[at], Rows: rows, Dim: min(block, dim-channel), Factors: &factors[0]})
		}
	}
}
