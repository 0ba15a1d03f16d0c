package query

import (
	"math"

	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/engine/gradient"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

func isRare(result float32) bool { return result-result != 0 }

// redo replaces the rare results of one head of an item, and writes that head's weights.
// It works out the scores in float64, and leaves the rest to the float64 engine's SoftmaxPool.
func (c *call) redo(results []float32, b *view.Batch[float32], item, head int) {
	lo, hi := b.Span(item)
	dots, scores, list := scratch.Float64.Get(hi-lo), scratch.Float32.Get(hi-lo), scratch.Int.Get(hi-lo)
	defer scratch.Float64.Put(dots)
	defer scratch.Float32.Put(scores)
	defer scratch.Int.Put(list)
	gradient.Dots(c.path, dots.Values, b, lo, c.queries[head*c.dim:][:c.dim])
	kept, top := read.AppendKept(c.path, list.Values[:0], b, lo, hi), math.Inf(-1)
	for _, position := range kept {
		top = max(top, dots.Values[position-lo])
	}
	view.Fill(scores.Values, float32(math.Inf(-1)))
	for _, position := range kept {
		scores.Values[position-lo] = belowTop(dots.Values[position-lo], top, c.temperature)
	}
	alone := b.Items(item, item+1, list.Values)
	f64.Redo(c.path, results, &alone, &f64.Formula[float32]{Kind: f64.SoftmaxPool, Side: scores.Values, Temperature: 1}, 0, 0)
	if c.weights != nil && lo < hi {
		weights.Normalised(c.path, c.weights[lo*c.heads+head:], c.heads, scores.Values, 1)
	}
}

// belowTop is (score − top)/temperature or its limit, which has the same softmax at temperature 1 and fits float32.
func belowTop(score, top, temperature float64) float32 {
	switch {
	case math.IsInf(score, -1):
		return float32(score)
	case math.IsNaN(top):
		return float32(top)
	case score == top:
		return 0
	case temperature == 0 || math.IsInf(top, 1):
		return float32(math.Inf(-1))
	}
	return float32(max((score-top)/temperature, -math.MaxFloat32))
}
