package generic

import (
	"math"

	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// The steps are cut into blocks as long as the window, so that each window is the tail of one block and the head of the next.
// Each loop here gathers a block's heads forward, and backward its tails, which the next block needs. Nothing is ever subtracted.
// The tails have an entry for each step of a window, and start as those of no steps.

// withTails lends the room for two blocks' tails, as so many values for each step.
func withTails(window, values int, empty float64, slide func(tails, next []float64)) {
	room := scratch.Float64.Get(2 * values * window)
	defer scratch.Float64.Put(room)
	view.Fill(room.Values[:values*window], empty)
	slide(room.Values[:values*window], room.Values[values*window:])
}

// slideMeans writes the means of the full windows. It returns their total for float64, which shows any overflow.
func slideMeans[F Float, W way](y, x []F, tails, next []float64) (total float64) {
	window := len(tails)
	scale, empty := 1/float64(window), emptySum[W]()
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y, tails, next := y[start:][:len(block)], tails[:len(block)], next[:len(block)]
		head, tail := empty, empty
		for i, back := 0, len(block)-1; i < len(block); i, back = i+1, back-1 {
			head = head.plus(i, float64(block[i]))
			mean := (tails[i] + head.sum()) * scale
			if y[i] = F(mean); isWide[F]() {
				total += mean
			}
			next[back], tail = tail.sum(), tail.plus(i, float64(block[back]))
		}
	}
	return total
}

// slideRisingMeans is slideMeans with weights 1, 2, …. A step of the head weighs its place plus ½, and the rest of the window beyond
// the newest step's place plus ½. Neither part is zero, so an infinity stays one.
func slideRisingMeans[F Float, W way](y, x []F, tails, next []float64) (total float64) {
	window := len(tails)
	count := float64(window)
	scale, empty := 2/(count*(count+1)), emptySum[W]()
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y, tails, next := y[start:][:len(block)], tails[:len(block)], next[:len(block)]
		head, headRamp, tail, tailRamp := empty, empty, empty, empty
		for i, back, place := 0, len(block)-1, 0.5; i < len(block); i, back, place = i+1, back-1, place+1 {
			head, headRamp = head.plus(i, float64(block[i])), headRamp.plus(i, place*float64(block[i]))
			mean := (tails[i] + headRamp.sum() + (count-place)*head.sum()) * scale
			if y[i] = F(mean); isWide[F]() {
				total += mean
			}
			next[back], tail = tailRamp.sum(), tail.plus(i, float64(block[back]))
			tailRamp = tailRamp.plus(i, tail.sum())
		}
	}
	return total
}

// slideWeightedMeans keeps Σw·x and Σw of each tail.
func slideWeightedMeans[F Float, W way](y, x, weights []F, tails, next []float64) {
	window := len(tails) / 2
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y, w := y[start:][:len(block)], weights[start:][:len(block)]
		var head, headWeight, tail, tailWeight runningSum[W]
		for i, back := 0, len(block)-1; i < len(block); i, back = i+1, back-1 {
			head, headWeight = head.plus(i, weighted(block[i], w[i])), headWeight.plus(i, float64(w[i]))
			y[i] = F(moving.Products{Sum: tails[2*i] + head.sum(), Weight: tails[2*i+1] + headWeight.sum()}.Mean())
			next[2*back], next[2*back+1] = tail.sum(), tailWeight.sum()
			tail, tailWeight = tail.plus(i, weighted(block[back], w[back])), tailWeight.plus(i, float64(w[back]))
		}
	}
}

// weighted is w·x, and 0 at weight 0 whatever x is.
func weighted[F Float](x, w F) float64 {
	if w == 0 {
		return 0
	}
	return float64(w) * float64(x)
}

// doubted stands for a deviation that has lost too many digits.
const doubted = -1

// slideDeviations keeps Σd and Σd² of each tail, where d is measured from the first step of the head, which all of a block's windows have.
// If that step is an outlier, the two sums cancel. A deviation is doubted if Σd² is more than reach times what is left.
func slideDeviations[F Float, W way](y, x []F, tails, next []float64, correction, reach float64) (anyDoubted bool) {
	window := len(tails) / 2
	var inverse, bessel float64
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y := y[start:][:len(block)]
		origin, nextOrigin := float64(block[0]), float64(x[min(start+len(block), len(x)-1)])
		var head, headSquares, tail, tailSquares runningSum[W]
		for i, back := 0, len(block)-1; i < len(block); i, back = i+1, back-1 {
			if count := float64(i + 1); start == 0 {
				if inverse, bessel = 1/count, 1/(count-correction); count <= correction {
					bessel = math.NaN()
				}
			}
			d := float64(block[i]) - origin
			head, headSquares = head.plus(i, d), headSquares.plus(i, d*d)
			sum, squares := tails[2*i]+head.sum(), tails[2*i+1]+headSquares.sum()
			spread := squares - sum*(sum*inverse)
			if y[i] = F(math.Sqrt(spread * bessel)); squares > reach*spread {
				y[i], anyDoubted = doubted, true
			}
			d = float64(block[back]) - nextOrigin
			next[2*back], next[2*back+1] = tail.sum(), tailSquares.sum()
			tail, tailSquares = tail.plus(i, d), tailSquares.plus(i, d*d)
		}
	}
	return anyDoubted
}

// slideLeast writes the step of each window for which sign·x is least.
func slideLeast[F Float](y, x []F, tails, next []float64, sign float64) {
	window := len(tails)
	for start := 0; start < len(x); start, tails, next = start+window, next, tails {
		block := x[start:][:min(window, len(x)-start)]
		y, tails, next := y[start:][:len(block)], tails[:len(block)], next[:len(block)]
		head, tail := math.Inf(1), math.Inf(1)
		for i, back := 0, len(block)-1; i < len(block); i, back = i+1, back-1 {
			head = min(head, sign*float64(block[i]))
			y[i] = F(sign * min(tails[i], head))
			next[back], tail = tail, min(tail, sign*float64(block[back]))
		}
	}
}
