package sum

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/loop"
)

// A long item is cut into parts, which threads can share, and those into segments of one run each.
// Both depend only on its length and Dim, and the parts are merged in order, so the bits are the same whoever does them.
const leastPartSegments, mostParts = 16, 64

// An item is the run of a long or a rare one, and what is known of their weights before any row is read.
type item struct {
	lo, hi int
	scale
	total float64 // of given weights. It is 0 for any that give zeros, NaN for any that give NaN, and otherwise 1.
}

// A partial is the unfinished sum of a strip.
type partial struct {
	sums  []float64 // with room for whole vectors
	total float64
}

// long finishes the strip of an item whose span is longer than a segment.
func (w *worker) long(dst []float32, index int) {
	lo, hi := w.keptSpan(index)
	if hi-lo <= w.segment {
		w.short(dst, 0, index, w.oneRun(lo, hi))
		return
	}
	it := w.survey(lo, hi)
	if !w.needsNoSums(dst, index, &it) {
		w.finish(dst, index, &it, w.foldParts(&it))
	}
}

func wholeVectors(channels int) int { return (channels + 15) &^ 15 }

// survey reads the weights or scores of positions lo to hi.
func (w *worker) survey(lo, hi int) item {
	it := item{lo: lo, hi: hi, scale: scale{factor: 1, top: lowest, continues: true}, total: 1}
	switch w.Weighting {
	case ByWeights:
		it.total = w.totalWeight(lo, hi)
		if w.Undivided && it.total == it.total {
			it.total = 1
		}
	case ByScores:
		if it.top = w.topScore(lo, hi); it.top != it.top {
			it.total = math.NaN()
		}
	default:
		return it
	}
	it.factor = factorFor(it.total, hi-lo)
	return it
}

// eachGroup visits the segments of positions lo to hi, a few at a time, with their weights.
func (w *worker) eachGroup(lo, hi int, s *scale, visit func(g group)) {
	for lo < hi {
		var g group
		g, lo = w.segments(lo, hi)
		w.derive(w.path, w.runs[:g.runs], w.weights[:], w.gatherSide(g), s)
		visit(g)
	}
}

// addTotals adds the weights of a group to a total, in order.
func (w *worker) addTotals(total float64, g group) float64 {
	for i := range g.runs {
		total += w.runs[i].Total
	}
	return total
}

// totalWeight is Σw to at least 25 bits, however much it cancels, or NaN if a weight is not finite.
func (w *worker) totalWeight(lo, hi int) float64 {
	total, size, segments := 0.0, 0.0, 0
	w.eachGroup(lo, hi, &scale{factor: 1}, func(g group) {
		total, segments = w.addTotals(total, g), segments+g.runs
		for i := range g.runs {
			size += magnitude(&w.runs[i])
		}
	})
	if total-total != 0 {
		return math.NaN()
	}
	if w.Undivided || !cancels(total, size, segments) {
		return total
	}
	var sum exact.Total
	w.eachGroup(lo, hi, &scale{factor: 1}, func(g group) { sum.Add(w.weights[:g.slots]) })
	return sum.Float64()
}

func (w *worker) topScore(lo, hi int) float32 {
	top := float32(lowest)
	w.eachGroup(lo, hi, &scale{top: lowest}, func(g group) {
		for i := range g.runs {
			top = max(top, w.runs[i].Largest)
		}
	})
	return top
}

// needsNoSums finishes an item whose weights rule out float32 sums, and reports whether this is one.
func (w *worker) needsNoSums(dst []float32, index int, it *item) bool {
	if it.factor == it.factor {
		return false
	}
	if it.total == 0 {
		clear(dst)
	} else if fillNaN(dst); it.total == it.total {
		w.settle(dst, index)
	}
	return true
}

// partLen is how many positions each part of an item has, but for the last.
func (p *plan) partLen(it *item) int {
	if it.hi-it.lo <= leastPartSegments*mostParts*p.segment {
		return leastPartSegments * p.segment
	}
	return ((it.hi-it.lo-1)/(mostParts*p.segment) + 1) * p.segment
}

// foldParts adds up the strip of an item.
func (w *worker) foldParts(it *item) partial {
	size, step, s := wholeVectors(w.channels), w.partLen(it), it.scale
	whole := w.foldPart(w.whole[:size], it.lo, min(it.lo+step, it.hi), &s)
	for lo := it.lo + step; lo < it.hi; lo += step {
		whole.merge(w.foldPart(w.part[:size], lo, min(lo+step, it.hi), &s))
	}
	return whole
}

// foldPart adds up the strip of positions lo to hi.
func (w *worker) foldPart(sums []float64, lo, hi int, s *scale) partial {
	clear(sums)
	total := 0.0
	w.eachGroup(lo, hi, s, func(g group) {
		total = w.addTotals(total, g)
		for i := range g.runs {
			w.runs[i].SumDivisor = counts[1]
		}
		w.fold(w.segmentSums[:], 0, sums, g)
	})
	return partial{sums, total}
}

func (p *partial) merge(other partial) {
	for i, sum := range other.sums[:len(p.sums)] {
		p.sums[i] += sum
	}
	p.total += other.total
}

// finish divides the sums of a long item into dst.
func (w *worker) finish(dst []float32, index int, it *item, p partial) {
	if w.divide(dst, it, p, false) {
		w.settle(dst, index)
	}
}

// divide sets dst, or with keepFinite only its values that are not finite. It reports whether a result is not finite.
func (w *worker) divide(dst []float32, it *item, p partial, keepFinite bool) (rare bool) {
	divisor := p.total
	if w.Weighting == ByWeights || w.Undivided {
		divisor = it.total * float64(it.factor)
	}
	if divisor == 0 { // nothing was added
		divisor = 1
	}
	var args loop.SumQuotient
	args.Dst, args.Partial, args.Reciprocal, args.KeepFinite = dst, &p.sums[0], 1/divisor, keepFinite
	wavg.On(w.path).SumQuotient(&args)
	return args.Rare
}
