package gradient

import (
	"slices"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/view"
)

// An item of at most shortValues would spend its time on starting the loops and on adding up their lanes.
const shortValues = 24

// short is weighted.item in plain Go, for a short run without holes. If its weights are not ordinary, it writes nothing and reports false.
func (w *weighted) short(space *workspace, b *view.Batch[float32], run read.Run, dy []float32) bool {
	x, inPlace := b.Floats()
	if inPlace {
		x = x[run.Lo*len(dy) : run.Hi*len(dy)]
	} else {
		x = space.short[:run.Kept*len(dy)]
		read.Positions(w.path, x, b, run.Lo, run.Hi, 0, len(dy))
	}
	shares, dots := space.shares[:run.Kept], space.dots[:run.Kept]
	total, ordinary := w.shortShares(shares, run)
	if !ordinary {
		return false
	}
	scale := 1 / total
	if w.dweights != nil {
		sum := 0.0
		for i, at := 0, 0; i < len(dots); i, at = i+1, at+len(dy) {
			dot := float64(x[at]) * float64(dy[0]) // each product is exact, so it does not matter whether it is fused
			for c := 1; c < len(dy); c++ {
				dot += float64(x[at+c]) * float64(dy[c])
			}
			dots[i], sum = dot, sum+float64(shares[i]*dot)
		}
		mean, out := float64(sum*scale), w.dweights[run.Lo:][:len(dots)]
		if factor := scale / w.temperature; w.temperature > 0 {
			for i, dot := range dots {
				out[i] = float32((dot - mean) * factor * shares[i])
			}
		} else {
			for i, dot := range dots {
				out[i] = float32((dot - mean) * scale)
			}
		}
	}
	for c := 0; c < len(dy) && w.dx != nil; c++ {
		out, factor := w.dx[run.Lo*len(dy)+c:], dy[c]
		for i, share := range shares {
			out[i*len(dy)] = float32(share*scale) * factor
		}
	}
	return true
}

// shortShares sets the shares of a run, and reports whether all are well above 0 and none has nearly all the weight of a softmax.
func (w *weighted) shortShares(shares []float64, run read.Run) (total float64, ordinary bool) {
	const least = 0x1p-40
	switch {
	case w.weights == nil:
		view.Fill(shares, 1)
		return float64(len(shares)), true
	case w.temperature > 0:
		total = SoftmaxShares(w.path, shares, w.weights[run.Lo:run.Hi], w.temperature).Total
		return total, total >= dominated && w.temperature > least && slices.Min(shares) > least
	}
	for i, weight := range w.weights[run.Lo:][:len(shares)] {
		if !(weight > least) {
			return 0, false
		}
		shares[i], total = float64(weight), total+float64(weight)
	}
	return total, total < 1/least
}
