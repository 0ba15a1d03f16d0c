package check

import (
	"math"

	"github.com/wavg/wavg/internal/race"
)

// A gradient is an optional output of a backward function, with the length that formula describes.
type gradient[F Float] struct {
	name    string
	values  []F
	formula string
	len     int
}

// backward checks a batch, dy, the gradient dx by its values, and the other gradients. Only dx may be Data itself.
func backward[F Float](fn Func, b *Batch[F], dy []F, dxName string, dx []F, others ...gradient[F]) {
	fn.Len("dy", len(dy), "Count×Dim", b.Count*b.Dim)
	race.Read(dy)
	if dx != nil {
		inOrder(fn, b)
		fn.Len(dxName, len(dx), elementsFormula(b), b.Positions()*b.Dim)
		race.Write(dx)
		Apart(fn, dxName, dx, "dy", dy)
		sameOrApart(fn, dxName, dx, "Data", b.Data)
		withoutData := *b
		withoutData.Data = nil
		ApartFromBatch(fn, dxName, dx, &withoutData)
	}
	for i, g := range others {
		if g.values == nil {
			continue
		}
		fn.Len(g.name, len(g.values), g.formula, g.len)
		race.Write(g.values)
		Apart(fn, g.name, g.values, "dy", dy)
		Apart(fn, g.name, g.values, dxName, dx)
		ApartFromBatch(fn, g.name, g.values, b)
		for _, earlier := range others[:i] {
			Apart(fn, g.name, g.values, earlier.name, earlier.values)
		}
	}
	race.Read(b.Data)
}

// weightedBackward checks the gradients of a pooling in which each position has a weight or a score.
func weightedBackward[F Float](fn Func, dx []F, dName string, d []F, b *Batch[F], name string, in, dy []F) {
	backward(fn, b, dy, "dx", dx, gradient[F]{dName, d, positionsFormula(b), b.Positions()})
	if d != nil {
		inOrder(fn, b)
	}
	Apart(fn, "dx", dx, name, in)
	Apart(fn, dName, d, name, in)
}

// WeightedMeanBackward checks the arguments of the function of that name.
func WeightedMeanBackward[F Float](fn Func, dx, dweights []F, b *Batch[F], weights, dy []F) {
	Shape(fn, b)
	if weights != nil {
		fn.Len("weights", len(weights), positionsFormula(b), b.Positions())
	}
	weightedBackward(fn, dx, "dweights", dweights, b, "weights", weights, dy)
}

// SoftmaxPoolBackward checks the arguments of the function of that name.
func SoftmaxPoolBackward[F Float](fn Func, dx, dscores []F, b *Batch[F], scores []F, temperature float64, dy []F) {
	if !(0 < temperature && temperature <= math.MaxFloat64) {
		fn.Panicf("temperature is %v, want it finite and above 0", temperature)
	}
	Shape(fn, b)
	fn.Len("scores", len(scores), positionsFormula(b), b.Positions())
	weightedBackward(fn, dx, "dscores", dscores, b, "scores", scores, dy)
}

// GeMBackward checks the arguments of the function of that name.
func GeMBackward[F Float](fn Func, dx []F, b *Batch[F], p, eps float64, dy []F) {
	if p == 0 || !(math.Abs(p) <= math.MaxFloat64) {
		fn.Panicf("p is %v, want it finite and not 0", p)
	}
	fn.Floor(eps)
	Shape(fn, b)
	backward(fn, b, dy, "dx", dx)
}

// AttentionBackward checks the arguments of Backward for an Attention of so many hidden units over dim channels.
func AttentionBackward[F Float](fn Func, dx, dw, dbias, dv []F, b *Batch[F], dy []F, units, dim int) {
	attended(fn, b, dim)
	backward(fn, b, dy, "grads.X", dx,
		gradient[F]{"grads.W", dw, "len(w)", units * dim},
		gradient[F]{"grads.Bias", dbias, "len(v)", units},
		gradient[F]{"grads.V", dv, "len(v)", units})
}

// NormalizeBackward checks the arguments of the function of that name.
func NormalizeBackward[F Float](fn Func, dx, x []F, dim int, dy []F) {
	fn.Rows("x", len(x), "dim", dim)
	fn.Len("dy", len(dy), "len(x)", len(x))
	if dx != nil {
		fn.Len("dx", len(dx), "len(x)", len(x))
		race.Write(dx)
		sameOrApart(fn, "dx", dx, "x", x)
		sameOrApart(fn, "dx", dx, "dy", dy)
	}
}
