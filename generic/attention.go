package generic

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/scratch"
)

// Attention pools by additive attention, with the score v·tanh(Wx + bias). It is safe for concurrent use.
// See kernels.Attention.
type Attention[F Float] struct {
	w, bias, v []F
	dim        int
	scores     scratch.Pool[F]
}

// NewAttention copies w, which is len(v)×dim as a torch Linear stores it, bias, which may be nil, and v.
func NewAttention[F Float](w, bias, v []F) *Attention[F] {
	dim := check.NewAttention("generic.NewAttention", w, bias, v)
	a := &Attention[F]{w: slices.Clone(w), bias: make([]F, len(v)), v: slices.Clone(v), dim: dim}
	copy(a.bias, bias)
	return a
}

// Scores writes the Count×Len scores; a masked position gets −Inf.
func (a *Attention[F]) Scores(dst []F, b Batch[F]) []F {
	dst = check.AttentionScores("generic.Attention.Scores", dst, b.checked(), a.dim)
	for item := range b.Count {
		keeps := b.keeps(item)
		for i := range b.Len {
			if at := item*b.Len + i; keeps.Keeps(i) {
				dst[at] = F(a.score(part(b.Data, at, b.Dim)))
			} else {
				dst[at] = F(math.Inf(-1))
			}
		}
	}
	return dst
}

// Pool writes Σ softmax(scores)·x, Count×Dim, and the Count×Len softmax into weights unless that is nil.
func (a *Attention[F]) Pool(dst, weights []F, b Batch[F]) []F {
	dst = check.AttentionPool("generic.Attention.Pool", dst, weights, b.checked(), a.dim)
	if b.Count*b.Len == 0 {
		clear(dst)
		return dst
	}
	buffer := a.scores.Get(b.Len)
	defer a.scores.Put(buffer)
	for i := range b.Count {
		item := Batch[F]{Data: part(b.Data, i, b.Len*b.Dim), Count: 1, Len: b.Len, Dim: b.Dim, Mask: mask.Items(b.Mask, i, 1, b.Len)}
		scores := a.Scores(buffer.Values, item)
		SoftmaxPool(part(dst, i, b.Dim), item, scores, 1)
		if weights != nil {
			Softmax(part(weights, i, b.Len), Vector(scores), 1)
		}
	}
	return dst
}

// score gives the same bits on every architecture, since the SIMD paths fall back on it where float32 overflows.
func (a *Attention[F]) score(x []F) float64 {
	score := 0.0
	for unit, v := range a.v {
		hidden := float64(a.bias[unit])
		for i, w := range part(a.w, unit, len(x)) {
			hidden += float64(float64(w) * float64(x[i]))
		}
		score += float64(float64(v) * portable.Tanh(hidden))
	}
	return score
}
