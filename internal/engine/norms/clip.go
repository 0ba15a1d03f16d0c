package norms

import (
	"iter"
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/race"
	"github.com/wavg/wavg/internal/scratch"
)

// Clip is kernels.ClipNorm on a SIMD path. Together the tensors have so many elements.
func Clip(path isa.Path, tensors [][]float32, elements int, limit float64) (length float64) {
	threads := parallel.Threads(elements, squaresCost)
	length = math.Sqrt(tensorSquares(path, threads, tensors, elements))
	if !(limit < length && length <= math.MaxFloat64) {
		return length
	}
	factor := limit / length
	if threads > 1 {
		parallel.Do(threads, elements, func(lo, hi int) { shrink(path, tensors, lo, hi, factor) })
	} else {
		shrink(path, tensors, 0, elements, factor)
	}
	return length
}

// shrink scales the blocks whose first element is between lo and hi.
func shrink(path isa.Path, tensors [][]float32, lo, hi int, factor float64) {
	for _, x := range blocksBetween(tensors, lo, hi) {
		race.Write(x)
		scale(path, x, x, factor, factor >= 0x1p-126)
	}
}

// tensorSquares is Σx² over all the tensors, which have so many elements together.
func tensorSquares(path isa.Path, threads int, tensors [][]float32, elements int) (total float64) {
	distant := elements > cached
	if threads == 1 {
		for _, x := range tensors {
			for ; len(x) > fewValues; x = x[min(block, len(x)):] {
				total += blockSquares(path, blockOf(x, 0), distant)
			}
			total += fewSquares(x) // as blockSquares would, but inlined
		}
		return total
	}
	blocks := 0
	for _, x := range tensors {
		blocks += arith.DivideUp(len(x), block)
	}
	partials := scratch.Float64.Get(blocks)
	defer scratch.Float64.Put(partials)
	parallel.Do(threads, elements, func(lo, hi int) {
		for i, x := range blocksBetween(tensors, lo, hi) {
			partials.Values[i] = blockSquares(path, x, distant)
		}
	})
	for _, partial := range partials.Values {
		total += partial
	}
	return total
}

// blocksBetween numbers the blocks of tensors that are laid end to end, and yields those whose first element is between lo and hi.
func blocksBetween(tensors [][]float32, lo, hi int) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		index, start := 0, 0
		for _, tensor := range tensors {
			for i := range arith.DivideUp(len(tensor), block) {
				x := blockOf(tensor, i)
				if start >= hi || start >= lo && !yield(index, x) {
					return
				}
				index, start = index+1, start+len(x)
			}
		}
	}
}
