package kernels

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
)

// Attention pools by additive attention, in which a small network gives each position x its score:
//
//	score = v·tanh(Wx + bias)
//
// It is safe for concurrent use.
type Attention struct {
	dim   int
	plain *generic.Attention[float32]
}

// NewAttention copies and packs the network's parameters. w is len(v)×dim, as a torch Linear stores it,
// and bias has len(v) values or is nil. Batches must then have that Dim.
func NewAttention(w, bias, v []float32) *Attention {
	dim := check.NewAttention("kernels.NewAttention", w, bias, v)
	return &Attention{dim: dim, plain: generic.NewAttention(w, bias, v)}
}

// Scores writes each position's score, Count×Len. A masked position is not computed, and gets −Inf.
func (a *Attention) Scores(dst []float32, b Batch) []float32 {
	dst = check.AttentionScores("kernels.Attention.Scores", dst, checked(&b), a.dim)
	return a.plain.Scores(dst, b)
}

// Pool writes Σ softmax(scores)·x, Count×Dim: [SoftmaxPool] of [Attention.Scores] at temperature 1.
// Unless weights is nil it receives the softmax, Count×Len, with 0 at masked positions.
// An item that keeps nothing gives zeros. A NaN in a kept position makes NaN of its whole item.
func (a *Attention) Pool(dst, weights []float32, b Batch) []float32 {
	dst = check.AttentionPool("kernels.Attention.Pool", dst, weights, checked(&b), a.dim)
	return a.plain.Pool(dst, weights, b)
}
