package generic

import (
	"errors"
	"math"
	"slices"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
)

// Attention pools by additive attention, with the score v·tanh(Wx + bias).
// Its methods but [Attention.Set] are safe for concurrent use. See kernels.Attention.
type Attention[F Float] struct {
	w, bias, v []F
	dim        int
}

// NewAttention copies w, which is len(v)×dim as a torch Linear stores it, bias, which may be nil, and v.
func NewAttention[F Float](w, bias, v []F) *Attention[F] {
	dim := check.NewAttention("generic.NewAttention", w, bias, v)
	a := &Attention[F]{w: slices.Clone(w), bias: make([]F, len(v)), v: slices.Clone(v), dim: dim}
	copy(a.bias, bias)
	return a
}

// Scores writes the score of each position; a masked one gets −Inf.
func (a *Attention[F]) Scores(dst []F, b Batch[F]) []F {
	const fn check.Func = "generic.Attention.Scores"
	fn.Made(a.made(), "Attention")
	dst = check.AttentionScores(fn, dst, b.checked(), a.dim)
	if len(dst) == 0 {
		return dst
	}
	it := b.items(dst)
	defer it.close()
	for it.next() {
		out := it.span(dst, 1)
		scores := a.scores(it, nil) // before any is written, since dst may be the input
		fill(out, math.Inf(-1))
		for k, score := range scores {
			out[it.place(k)] = F(score)
		}
	}
	b.checked().ClearGaps(dst, 1)
	return dst
}

// Pool writes Σ softmax(scores)·x, Count×Dim, and the softmax into weights unless that is nil.
func (a *Attention[F]) Pool(dst, weights []F, b Batch[F]) []F {
	const fn check.Func = "generic.Attention.Pool"
	fn.Made(a.made(), "Attention")
	dst = check.AttentionPool(fn, dst, weights, b.checked(), a.dim)
	it := b.items(weights)
	defer it.close()
	for it.next() {
		w, s := softWeights(it, a.scores(it, nil), 1)
		quotients(it.pooled(dst), it, w, s.Total)
		it.writeWeights(weights, w, s.Total)
	}
	b.checked().ClearGaps(weights, 1)
	return dst
}

// scores is v·tanh(Wx + bias) for each kept position, in the item's room for weights.
// hidden, unless nil, receives Wx + bias for each.
func (a *Attention[F]) scores(it *item[F], hidden []float64) []float64 {
	scores := it.weights()
	for k := range scores {
		x, score := it.row(k), 0.0
		for unit, v := range a.v {
			h := dot(x, a.w[unit*len(x):]) + float64(a.bias[unit])
			if score += float64(v) * portable.Tanh(h); hidden != nil {
				hidden[k*len(a.v)+unit] = h
			}
		}
		scores[k] = score
	}
	return scores
}

// MarshalText returns an error, so that encoding/json and its like do not store an Attention as an empty object.
func (Attention[F]) MarshalText() ([]byte, error) {
	return nil, errors.New("generic.Attention cannot be encoded; encode w, bias and v, and pass those to NewAttention")
}

func (a *Attention[F]) made() bool { return a != nil && a.v != nil }
