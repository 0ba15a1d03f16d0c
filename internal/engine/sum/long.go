package sum

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// A long item is cut into parts, which threads can share, and those into segments of one run each.
// Both depend only on its length and Dim, and the parts are merged in order, so the bits are the same whoever does them.
const leastPartSegments, mostParts = 16, 64

// A partial is the unfinished sum of a strip.
type partial struct {
	sums         []float64 // with room for whole vectors
	total, gross float64   // Σw and Σ|w|
}

func (p *partial) merge(other partial) {
	for i, sum := range other.sums[:len(p.sums)] {
		p.sums[i] += sum
	}
	p.total, p.gross = p.total+other.total, p.gross+other.gross
}

func wholeVectors(channels int) int { return (channels + 15) &^ 15 }

// long finishes the strip of an item whose run is longer than a segment.
func (w *worker) long(dst []float32, item int, run read.Run) {
	known := weights.Long{Top: w.topScore(run)}
	partLen := max((run.Hi-run.Lo-1)/(mostParts*w.segment)+1, leastPartSegments) * w.segment
	whole := partial{sums: w.whole[:wholeVectors(w.channels)]}
	if w.threads > 1 {
		clear(whole.sums)
		w.shareParts(&whole, run, partLen, known)
	} else {
		whole = w.foldPart(whole.sums, run.Lo, min(run.Lo+partLen, run.Hi), &known)
		for lo := run.Lo + partLen; lo < run.Hi; lo += partLen {
			whole.merge(w.foldPart(w.part[:len(whole.sums)], lo, min(lo+partLen, run.Hi), &known))
		}
	}
	if w.divide(dst, whole, run.Kept) {
		w.redo(dst, item)
	}
}

// eachGroup takes the segments of positions lo to hi, a few at a time.
func (w *worker) eachGroup(lo, hi int, visit func()) {
	for groupLen := w.mostSlots() / w.segment * w.segment; lo < hi; {
		end, segments := min(lo+groupLen, hi), w.segments[:0]
		for kept := read.Kept(w.path, w.words[:], &w.b, lo, end); lo < end; lo += w.segment {
			segments = append(segments, kept.Run(lo, min(lo+w.segment, end)))
		}
		w.take(segments)
		visit()
	}
}

// topScore is the greatest kept score of a run, if the weights come from scores.
func (w *worker) topScore(run read.Run) float32 {
	top, scores := float32(weights.NoTop), w.Weights.Values
	switch {
	case w.Weights.Kind != weights.Scores:
		return top
	case !run.HasHoles():
		return weights.Top(w.path, scores[run.Lo:run.Hi], top)
	}
	for lo := run.Lo; lo < run.Hi; lo += groupSlots {
		hi := min(lo+groupSlots, run.Hi)
		n := read.Compress(w.path, w.weights[:], scores[lo:hi], 1, read.Kept(w.path, w.words[:], &w.b, lo, hi), lo, hi)
		top = weights.Top(w.path, w.weights[:n], top)
	}
	return top
}

// foldPart adds up the strip of positions lo to hi in sums, and moves known past them.
func (w *worker) foldPart(sums []float64, lo, hi int, known *weights.Long) partial {
	clear(sums)
	p := partial{sums: sums}
	w.eachGroup(lo, hi, func() {
		weights.Fill(w.path, w.weights[:], &w.Weights, w.runs, w.positions, known)
		for i := range w.runs {
			r := &w.runs[i]
			p.total, p.gross, r.SumDivisor = p.total+r.Total, p.gross+float64(r.Gross), ones[0]
		}
		w.fold(w.segmentSums[:], 0, 0, sums)
	})
	return p
}

// shareParts has threads add up the parts of a run, and merges those into whole.
func (w *worker) shareParts(whole *partial, run read.Run, partLen int, known weights.Long) {
	var before []weights.Long
	for lo := run.Lo; lo < run.Hi; lo += partLen {
		before = append(before, known)
		if w.Weights.Kind == weights.Ranks {
			w.eachGroup(lo, min(lo+partLen, run.Hi), func() { known.Kept += w.slots })
		}
	}
	size, parts := len(whole.sums), make([]partial, len(before))
	sums := scratch.Float64.Get(len(parts) * size)
	parallel.Do(w.threads, len(parts), func(first, end int) {
		h := w.helper()
		h.channel, h.channels = w.channel, w.channels
		for i := first; i < end; i++ {
			lo := run.Lo + i*partLen
			parts[i] = h.foldPart(sums.Values[i*size:][:size], lo, min(lo+partLen, run.Hi), &before[i])
		}
		h.release()
	})
	for _, part := range parts {
		whole.merge(part)
	}
	scratch.Float64.Put(sums)
}

// divide turns the partial of so many kept positions into results, and reports whether any is rare.
func (w *worker) divide(dst []float32, p partial, kept int) (rare bool) {
	args := loop.SumQuotient{Dst: dst, Partial: &p.sums[0], Reciprocal: 1 / p.total}
	switch {
	case p.gross == 0: // no position has weight
		args.Reciprocal = 0
	case w.Undivided:
		args.Reciprocal = 1
	case weights.Cancels(p.total, p.gross):
		args.Reciprocal = math.NaN()
	}
	if w.Weights.Kind != weights.Uniform && math.Abs(args.Reciprocal)*lightest*float64(kept) > 1 {
		args.Least = 0x1p-116 * float64(kept) // beside such a sum, the products that underflowed cannot show
	}
	wavg.On(w.path).SumQuotient(&args)
	return args.Rare
}
