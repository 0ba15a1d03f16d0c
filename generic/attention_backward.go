package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// AttentionGradients receives the gradients of [Attention.Backward]. Each has the shape of what it is named for, or is nil.
type AttentionGradients[F Float] struct{ X, W, Bias, V []F }

// Set replaces the parameters by copies of others of the same shape. It must not run beside any other call on a.
func (a *Attention[F]) Set(w, bias, v []F) {
	const fn check.Func = "generic.Attention.Set"
	fn.Made(a.made(), "Attention")
	check.AttentionSet(fn, w, bias, v, len(a.v), a.dim)
	view.Copy(a.w, w)
	view.Clear(a.bias)
	view.Copy(a.bias[:len(bias)], bias)
	view.Copy(a.v, v)
}

// Backward writes the gradients of [Attention.Pool], given dy. Those by the parameters are summed over the batch.
// See kernels.Attention.Backward.
func (a *Attention[F]) Backward(grads AttentionGradients[F], b Batch[F], dy []F) {
	const fn check.Func = "generic.Attention.Backward"
	fn.Made(a.made(), "Attention")
	check.AttentionBackward(fn, grads.X, grads.W, grads.Bias, grads.V, b.checked(), dy, len(a.v), a.dim)
	units := len(a.v)
	sums := scratch.Float64.Get(2*units + a.dim + len(a.w))
	defer scratch.Float64.Put(sums)
	view.Clear(sums.Values)
	dbias, dv, dx, dw := sums.Values[:units], sums.Values[units:][:units], sums.Values[2*units:][:a.dim], sums.Values[2*units+a.dim:]

	it := b.items()
	defer it.close()
	for b.checked().Positions() > 0 && it.next() {
		dy, out := it.pooled(dy), it.span(grads.X, it.dim)
		shares := softShares(it, a.scores(it), 1)
		advantage := advantages(it, shares, dy)
		for k, share := range shares {
			x, dscore := it.row(k)[:len(dx)], product(share, advantage[k])
			products(dx, share, dy)
			for unit, v := range a.v {
				w, dw := a.w[unit*a.dim:][:len(x)], dw[unit*a.dim:][:len(x)]
				hidden := a.hidden(unit, x)
				cosh := math.Cosh(hidden)
				dhidden := dscore * float64(v) / (cosh * cosh)
				dv[unit] += dscore * portable.Tanh(hidden)
				dbias[unit] += dhidden
				for c := range x {
					dw[c] += dhidden * float64(x[c])
					dx[c] += dhidden * float64(w[c])
				}
			}
			if out != nil {
				round(out[it.place(k)*a.dim:][:a.dim], dx)
			}
		}
		if out != nil {
			it.clearMasked(out, it.dim)
		}
	}
	b.checked().ClearGaps(grads.X, b.Dim)
	round(grads.W, dw)
	round(grads.Bias, dbias)
	round(grads.V, dv)
}

// round fills dst from x.
func round[F Float](dst []F, x []float64) {
	for i := range dst {
		dst[i] = F(x[i])
	}
}
