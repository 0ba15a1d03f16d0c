package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/moving"
)

// The steps are cut into blocks as long as the window, so that each window is the tail of one block and the head of the next.
// Each loop here gathers a block's heads forward, and backward its tails, which the next block needs. Nothing is ever subtracted.
// The tails have an entry for each step of a window, and start as those of no steps.

// tailsOf is room for the tails of two blocks, of which the first are those of no steps.
func tailsOf[E float64 | pair](r *room, window int, empty E) (tails, next []E) {
	both := sized[E](r, forSums, 2*window)
	for i := range window {
		both[i] = empty
	}
	return both[:window], both[window:]
}

// A pair is the two sums that a tail has for some statistics.
type pair struct{ first, second float64 }

// bothBelow tells the compiler that two indices need no further checks.
func bothBelow(i, j, n int) bool { return uint(i) < uint(n) && uint(j) < uint(n) }

// slideMeans writes the means of the full windows, and reports whether no sum has overflowed. Its tails are divided by the window.
func slideMeans[F Float, W way](r *room, y, x []F, window int) bool {
	tails, next := tailsOf(r, window, 0.0)
	scale, empty, total := 1/float64(window), emptySum[W](), 0.0
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		head, tail := meansOfBlock(y[start:], block, tails, next, scale, empty)
		total += head + tail
	}
	return arith.IsFinite(total)
}

func meansOfBlock[F Float, W way](y, block []F, tails, next []float64, scale float64, empty runningSum[W]) (_, _ float64) {
	y, tails, next = y[:len(block)], tails[:len(block)], next[:len(block)]
	head, tail := empty, empty
	for i, back := 0, len(block)-1; bothBelow(i, back, len(block)); i, back = i+1, back-1 {
		head = head.plus(i, float64(block[i]))
		y[i] = F(tails[i] + head.sum()*scale)
		next[back], tail = tail.sum()*scale, tail.plus(i, float64(block[back]))
	}
	return head.sum(), tail.sum()
}

// slideRisingMeans is slideMeans with weights 1, 2, …. A step of the head weighs its place plus ½, and the rest of the window beyond
// the newest step's place plus ½. Neither part is zero, so an infinity stays one.
func slideRisingMeans[F Float, W way](r *room, y, x []F, window int) bool {
	tails, next := tailsOf(r, window, 0.0)
	count, parts := float64(window), sized[pair](r, forWeights, window)
	scale, empty, total := 2/(count*(count+1)), emptySum[W](), 0.0
	for i := range parts {
		parts[i] = pair{(float64(i) + 0.5) * scale, (count - float64(i) - 0.5) * scale}
	}
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		head, tailRamp := risingMeansOfBlock(y[start:], block, tails, next, parts, scale, empty)
		total += 2*head + 2*tailRamp // doubled, to show too the means that rounding alone can take out of range
	}
	return arith.IsFinite(total)
}

func risingMeansOfBlock[F Float, W way](y, block []F, tails, next []float64, parts []pair, scale float64, empty runningSum[W]) (_, _ float64) {
	y, tails, next, parts = y[:len(block)], tails[:len(block)], next[:len(block)], parts[:len(block)]
	head, headRamp, tail, tailRamp := empty, empty, empty, empty
	for i, back := 0, len(block)-1; bothBelow(i, back, len(block)); i, back = i+1, back-1 {
		x := float64(block[i])
		head, headRamp = head.plus(i, x), headRamp.plus(i, parts[i].first*x)
		y[i] = F(tails[i] + headRamp.sum() + parts[i].second*head.sum())
		next[back], tail = tailRamp.sum()*scale, tail.plus(i, float64(block[back]))
		tailRamp = tailRamp.plus(i, tail.sum())
	}
	return head.sum(), tailRamp.sum()
}

// slideWeightedMeans keeps Σw·x and Σw of each tail. It reports whether nothing can have overflowed or underflowed.
func slideWeightedMeans[F Float, W way](r *room, y, x, weights []F, window int) (ordinary bool) {
	tails, next := tailsOf(r, window, pair{})
	ordinary = true
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		ordinary = weightedMeansOfBlock[F, W](y[start:], block, weights[start:], tails, next) && ordinary
	}
	return ordinary
}

func weightedMeansOfBlock[F Float, W way](y, block, w []F, tails, next []pair) (ordinary bool) {
	y, w, tails, next, ordinary = y[:len(block)], w[:len(block)], tails[:len(block)], next[:len(block)], true
	var head, headWeight, tail, tailWeight runningSum[W]
	inRange := sizesFrom(0x1p-900)
	for i, back := 0, len(block)-1; bothBelow(i, back, len(block)); i, back = i+1, back-1 {
		weight := float64(w[i])
		head, headWeight = head.plus(i, weight*float64(block[i])), headWeight.plus(i, weight)
		window := moving.Products{Sum: tails[i].first + head.sum(), Weight: tails[i].second + headWeight.sum()}
		mean := window.Sum / window.Weight
		if y[i] = F(mean); arith.Is64[F]() {
			mean *= window.Sum // if this is in range, Σw·x is far above any product that has underflowed
		}
		if !inRange.has(mean) {
			y[i], ordinary = F(window.Mean()), false
		}
		next[back], weight = pair{tail.sum(), tailWeight.sum()}, float64(w[back])
		tail, tailWeight = tail.plus(i, weight*float64(block[back])), tailWeight.plus(i, weight)
	}
	return ordinary
}

// doubted stands for a deviation that has lost too many digits.
const doubted = -1

// slideDeviations keeps Σd and Σd² of each tail, where d is measured from the first step of the head, which all of a block's windows have.
// If that step is an outlier, the two sums cancel. A deviation is doubted if Σd² is more than reach times what is left.
func slideDeviations[F Float, W way](r *room, y, x []F, window int, correction, reach float64) (anyDoubted bool) {
	tails, next := tailsOf(r, window, pair{})
	var inverse, bessel float64
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y, tails, next := y[start:][:len(block)], tails[:len(block)], next[:len(block)]
		origin, nextOrigin := float64(block[0]), float64(x[min(start+len(block), len(x)-1)])
		var head, headSquares, tail, tailSquares runningSum[W]
		for i, back := 0, len(block)-1; bothBelow(i, back, len(block)); i, back = i+1, back-1 {
			if count := float64(i + 1); start == 0 {
				if inverse, bessel = 1/count, 1/(count-correction); count <= correction {
					bessel = math.NaN()
				}
			}
			d := float64(block[i]) - origin
			head, headSquares = head.plus(i, d), headSquares.plus(i, d*d)
			sum, squares := tails[i].first+head.sum(), tails[i].second+headSquares.sum()
			spread := squares - sum*(sum*inverse)
			if y[i] = F(math.Sqrt(spread * bessel)); squares > reach*spread {
				y[i], anyDoubted = doubted, true
			}
			d = float64(block[back]) - nextOrigin
			next[back] = pair{tail.sum(), tailSquares.sum()}
			tail, tailSquares = tail.plus(i, d), tailSquares.plus(i, d*d)
		}
	}
	return anyDoubted
}

// slideLeast writes the step of each window for which sign·x is least.
func slideLeast[F Float](r *room, y, x []F, window int, sign float64) {
	tails, next := tailsOf(r, window, math.Inf(1))
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y, tails, next := y[start:][:len(block)], tails[:len(block)], next[:len(block)]
		head, tail := math.Inf(1), math.Inf(1)
		for i, back := 0, len(block)-1; bothBelow(i, back, len(block)); i, back = i+1, back-1 {
			head = min(head, sign*float64(block[i]))
			y[i] = F(sign * min(tails[i], head))
			next[back], tail = tail, min(tail, sign*float64(block[back]))
		}
	}
}
