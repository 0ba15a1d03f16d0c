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
	sums := scratch.Float64.Get(2*units + blockLen + a.dim + len(a.w))
	defer scratch.Float64.Put(sums)
	view.Clear(sums.Values)
	dbias, dv, column := sums.Values[:units], sums.Values[units:][:units], sums.Values[2*units:][:blockLen]
	dx, dw := sums.Values[2*units+blockLen:][:a.dim], sums.Values[2*units+blockLen+a.dim:]

	it := b.items()
	defer it.close()
	wRows := sized[int](&it.room, forKept, units)
	for unit := range wRows {
		wRows[unit] = unit * a.dim
	}
	for b.checked().Positions() > 0 && it.next() {
		dy, out := it.pooled(dy), it.span(grads.X, it.dim)
		hidden := sized[float64](&it.room, forResults, it.n*units) // and then, in its place, the gradient by it
		shares := softShares(it, a.scores(it, hidden), 1)
		for k, advantage := range advantages(it, shares, dy) {
			dscore, hidden := product(shares[k], advantage), hidden[k*units:][:units]
			for unit, h := range hidden {
				cosh := math.Cosh(h)
				hidden[unit] = dscore * float64(a.v[unit]) / (cosh * cosh)
				dv[unit] += dscore * portable.Tanh(h)
				dbias[unit] += hidden[unit]
			}
		}
		for lo := 0; lo < it.n; lo += blockLen {
			x, rows := it.block(lo, 0, it.dim)
			for unit := range units {
				for k := range rows {
					column[k] = hidden[(lo+k)*units+unit]
				}
				addRows(dw[unit*a.dim:][:a.dim], x, rows, column)
			}
		}
		if out != nil {
			for k, share := range shares {
				products(dx, share, dy)
				addRows(dx, a.w, wRows, hidden[k*units:])
				scaled(out[it.place(k)*a.dim:], dx, 1)
			}
			it.clearMasked(out, it.dim)
		}
	}
	b.checked().ClearGaps(grads.X, b.Dim)
	scaled(grads.W, dw[:len(grads.W)], 1)
	scaled(grads.Bias, dbias[:len(grads.Bias)], 1)
	scaled(grads.V, dv[:len(grads.V)], 1)
}
