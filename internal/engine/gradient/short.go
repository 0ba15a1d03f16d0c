package gradient

import (
	"slices"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/view"
)

// A run of at most shortValues would spend its time on starting the loops and on adding up their lanes.
const shortValues = 48

// wholeRun lists the kept positions of a run that has no holes.
var wholeRun = func() (offsets [shortValues]int) {
	for i := range offsets {
		offsets[i] = i
	}
	return offsets
}()

// isShort reports whether a run is quicker in plain Go. Holes cost the loops more, so a run with them may be twice as long.
func isShort(run read.Run, dim int) bool {
	values := (run.Hi - run.Lo) * dim
	return dim > 0 && (values <= shortValues/2 || values <= shortValues && run.HasHoles())
}

// short is weighted.item in plain Go. If the weights are not ordinary, it writes nothing and reports false.
func (w *weighted) short(space *workspace, b *view.Batch[float32], run read.Run, dy []float32) bool {
	dim, kept := len(dy), wholeRun[:run.Kept] // kept counts from the start of the run
	if run.HasHoles() {
		var room [shortValues]int
		bitmap := read.Kept(w.path, space.words, b, run.Lo, run.Hi)
		bitmap.First -= run.Lo
		kept = bitmap.List(room[:], 0, run.Hi-run.Lo)
	}
	shares, dots := space.shares[:len(kept)], space.dots[:len(kept)]
	total, ordinary := w.shortShares(space, shares, run.Lo, kept)
	if !ordinary {
		return false
	}
	x, inPlace := b.Floats()
	if inPlace {
		x = x[run.Lo*dim:]
	} else {
		x = space.short[:(run.Hi-run.Lo)*dim]
		read.Positions(w.path, x, b, run.Lo, run.Hi, 0, dim)
	}
	scale, sum := 1/total, 0.0
	for i, position := range kept {
		dot := 0.0
		for c, v := range x[position*dim:][:dim] {
			dot += float64(v) * float64(dy[c]) // each product is exact, so it does not matter whether it is fused
		}
		dots[i], sum = dot, sum+float64(shares[i]*dot)
	}
	if run.HasHoles() {
		w.clear(dim, run.Lo, run.Hi)
	}
	mean := float64(sum * scale)
	for i, position := range kept {
		position += run.Lo
		switch {
		case w.dweights == nil:
		case w.temperature > 0:
			w.dweights[position] = float32((dots[i] - mean) * (scale / w.temperature) * shares[i])
		default:
			w.dweights[position] = float32((dots[i] - mean) * scale)
		}
		if w.dx != nil {
			out, share := w.dx[position*dim:][:dim], float32(shares[i]*scale)
			for c, gradient := range dy {
				out[c] = share * gradient
			}
		}
	}
	return true
}

// shortShares sets the shares of the kept positions, which count from first.
// They are ordinary if all are well above 0, and none of several has nearly all the weight of a softmax.
func (w *weighted) shortShares(space *workspace, shares []float64, first int, kept []int) (total float64, ordinary bool) {
	const least = 0x1p-40
	switch {
	case w.weights == nil:
		view.Fill(shares, 1)
		return float64(len(shares)), true
	case w.temperature > 0 && len(kept) == 1:
		score := w.weights[first]
		shares[0] = 1
		return 1, w.temperature > least && score-score == 0
	case w.temperature > 0:
		scores := space.weights[:len(kept)]
		for i, position := range kept {
			scores[i] = w.weights[first+position]
		}
		total = SoftmaxShares(w.path, shares, scores, w.temperature).Total
		return total, total >= dominated && w.temperature > least && slices.Min(shares) > least
	}
	for i, position := range kept {
		weight := float64(w.weights[first+position])
		if !(weight > least) {
			return 0, false
		}
		shares[i], total = weight, total+weight
	}
	return total, total < 1/least
}
