package kernels

import (
	"errors"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/engine/attention"
	"github.com/wavg/wavg/internal/isa"
)

// Attention pools by additive attention, in which a small network gives each position x its score:
//
//	score = v·tanh(Wx + bias)
//
// Its methods but [Attention.Set] are safe for concurrent use. It never stores a batch's hidden layer.
//
// Wx is summed in float32, so a score's error grows with the size of v·Wx and as the root of Dim. Measured on Gaussian data
// with hidden values and scores of about unit size, it is at most 3e-7 at Dim 64, 8e-7 at 384 and 2.1e-6 at 4,096.
// tanh is within 1.9e-7 of its value, near 0 too. Wx is summed in float64 where float32 overflows,
// and where extreme values would make it slow.
type Attention struct {
	network *attention.Network
	plain   *generic.Attention[float32]
}

// NewAttention copies and packs the network's parameters. w is len(v)×dim, as a torch Linear stores it,
// and bias has len(v) values or is nil. Batches must then have that Dim.
func NewAttention(w, bias, v []float32) *Attention {
	dim := check.NewAttention("kernels.NewAttention", w, bias, v)
	return &Attention{attention.New(w, bias, v, dim), generic.NewAttention(w, bias, v)}
}

// Set replaces the parameters by copies of others of the same shape, as after a step of training. It allocates nothing.
// It must not run beside any other call on a: to go on serving while you train, publish a NewAttention instead.
func (a *Attention) Set(w, bias, v []float32) {
	const fn check.Func = "kernels.Attention.Set"
	fn.Made(a.made(), "Attention")
	check.AttentionSet(fn, w, bias, v, a.network.Units, a.network.Dim)
	a.network.Set(w, bias, v)
	a.plain.Set(w, bias, v)
}

// Scores writes each position's score, Count×Len. A masked position is not computed, and gets −Inf.
func (a *Attention) Scores(dst []float32, b Batch) []float32 {
	const fn check.Func = "kernels.Attention.Scores"
	fn.Made(a.made(), "Attention")
	dst = check.AttentionScores(fn, dst, viewOf(&b), a.network.Dim)
	if path := isa.Current(); path.SIMD() {
		a.network.Scores(path, dst, viewOf(&b))
		return dst
	}
	return a.plain.Scores(dst, b)
}

// Pool writes Σ softmax(scores)·x, Count×Dim: [SoftmaxPool] of [Attention.Scores] at temperature 1.
// Unless weights is nil it receives the softmax, Count×Len, with 0 at masked positions.
// An item that keeps nothing gives zeros. A NaN in a kept position makes NaN of its whole item.
//
// An error of ε in the scores adds up to 2ε × the largest kept |x| to the bound of SoftmaxPool.
func (a *Attention) Pool(dst, weights []float32, b Batch) []float32 {
	const fn check.Func = "kernels.Attention.Pool"
	fn.Made(a.made(), "Attention")
	dst = check.AttentionPool(fn, dst, weights, viewOf(&b), a.network.Dim)
	if path := isa.Current(); path.SIMD() {
		a.network.Pool(path, dst, weights, viewOf(&b))
		return dst
	}
	return a.plain.Pool(dst, weights, b)
}

// AttentionGradients receives the gradients of [Attention.Backward]. Each has the shape of what it is named for, or is nil:
//
//	struct{ X, W, Bias, V []float32 }
type AttentionGradients = generic.AttentionGradients[float32]

// Backward writes the gradients of [Attention.Pool], given dy, Count×Dim, the gradient of a loss by its result.
// Those by the parameters are summed over the batch. All are overwritten, a nil one is skipped, and grads.X may be Data.
// grads.Bias may be asked for even if the bias is nil, which stands for zeros.
//
// A masked position gets exactly 0 and adds nothing, whatever it holds. A kept NaN makes NaN of its item's gradients
// and of those by the parameters.
//
// It computes the hidden layer again, block by block. So besides a few numbers for each position of the longest item,
// its scratch memory does not grow with the batch.
//
// The matrix products are summed in float32, which can overflow, and a hidden unit's gradient below 2⁻¹⁰⁰ counts as 0.
// Measured against torch's autograd in float64, each gradient is within 2e-6 of its largest entry, and 4e-6 where most units saturate.
func (a *Attention) Backward(grads AttentionGradients, b Batch, dy []float32) {
	const fn check.Func = "kernels.Attention.Backward"
	fn.Made(a.made(), "Attention")
	check.AttentionBackward(fn, grads.X, grads.W, grads.Bias, grads.V, viewOf(&b), dy, a.network.Units, a.network.Dim)
	if path := isa.Current(); path.SIMD() {
		a.network.Backward(path, attention.Gradients(grads), viewOf(&b), dy)
		return
	}
	a.plain.Backward(grads, b, dy)
}

// MarshalText returns an error, so that encoding/json and its like do not store an Attention as an empty object.
func (Attention) MarshalText() ([]byte, error) {
	return nil, errors.New("kernels.Attention cannot be encoded; encode w, bias and v, and pass those to NewAttention")
}

func (a *Attention) made() bool { return a != nil && a.network != nil }
