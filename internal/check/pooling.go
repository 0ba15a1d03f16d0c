package check

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg/internal/integers"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/race"
)

// Weighted checks a batch, its Count×Dim output and its optional weights.
func Weighted[F Float](fn Func, dst []F, b *Batch[F], weights []F) []F {
	dst = Pooled(fn, dst, b)
	if weights != nil {
		PerPosition(fn, "weights", weights, dst, b)
	}
	return dst
}

// Power checks the exponent of a mean.
func (fn Func) Power(p float64) { fn.Within("p", p, math.Inf(-1), math.Inf(1)) }

// Floor checks the eps of GeM.
func (fn Func) Floor(eps float64) { fn.Below("eps", eps, 0, math.Inf(1)) }

// Temperature checks the temperature of a softmax.
func (fn Func) Temperature(t float64) { fn.Within("temperature", t, 0, math.Inf(1)) }

// InverseVarianceMean checks the arguments of the function of that name, and returns dst.
func InverseVarianceMean[F Float](fn Func, dst, variance []F, b *Batch[F], variances []F) []F {
	dst = Pooled(fn, dst, b)
	secondOutput(fn, "variance", variance, "Count×Dim", len(dst), dst, b)
	if n := b.Positions(); len(variances) != n*b.Dim && len(variances) != n {
		fn.Panicf("len(variances) is %d, want %s = %d or %s = %d", len(variances), elementsFormula(b), n*b.Dim, positionsFormula(b), n)
	}
	Apart(fn, "dst", dst, "variances", variances)
	Apart(fn, "variance", variance, "variances", variances)
	return dst
}

// PooledWithWeights checks a batch, its Count×Dim output and the optional output of its weights.
func PooledWithWeights[F Float](fn Func, dst, weights []F, b *Batch[F]) []F {
	dst = Pooled(fn, dst, b)
	secondOutput(fn, "weights", weights, positionsFormula(b), b.Positions(), dst, b)
	if weights != nil {
		inOrder(fn, b)
	}
	return dst
}

// InverseVariancePool checks the arguments of the function of that name, and returns dst.
func InverseVariancePool[F Float](fn Func, dst, weights []F, b *Batch[F]) []F {
	dst = PooledWithWeights(fn, dst, weights, b)
	if b.Positions()*b.Dim > 0 {
		fn.AtLeast("Dim", b.Dim, 2)
	}
	return dst
}

// MeanOf checks the arguments of the function of that name, and returns dst and whether that is one of the vectors.
// Without vectors, dst may have any length.
func MeanOf[F Float, V ~[]F](fn Func, dst []F, vectors []V, weights []F) (_ []F, inPlace bool) {
	dim := len(dst)
	if len(vectors) > 0 {
		dim = len(vectors[0])
	}
	dst = Dst(fn, dst, "len(vectors[0])", dim)
	for i := firstSuspect(dst, vectors, 0); i < len(vectors); i = firstSuspect(dst, vectors, i+1) {
		v := vectors[i]
		if len(v) != dim {
			fn.Panicf("len(vectors[%d]) is %d, want len(vectors[0]) = %d", i, len(v), dim)
		}
		if Overlap(dst, v) && !Same(dst, v) {
			fn.Panicf("dst overlaps vectors[%d] without being the same slice", i)
		}
		inPlace = inPlace || Same(dst, v)
	}
	if weights != nil {
		fn.Len("weights", len(weights), "len(vectors)", len(vectors))
		Apart(fn, "dst", dst, "weights", weights)
	}
	return dst, inPlace
}

// firstSuspect finds the next vector whose length is not that of dst, or that starts within that length of it.
// Its loop has no call in it, which keeps the check cheap beside a mean of short vectors, and the stack where it is.
//
//go:noinline
func firstSuspect[F Float, V ~[]F](dst []F, vectors []V, from int) int {
	size := uintptr(len(dst)) * unsafe.Sizeof(dst[0])
	before := uintptr(unsafe.Pointer(unsafe.SliceData(dst))) - size
	for i, v := range vectors[from:] {
		race.Read(v)
		if len(v) != len(dst) || uintptr(unsafe.Pointer(unsafe.SliceData(v)))-before < 2*size {
			return from + i
		}
	}
	return len(vectors)
}

// GatherMean checks the arguments of the function of that name, and returns dst.
func GatherMean[F Float, I mask.Index](fn Func, dst, table []F, dim int, ids []I, weights []F) []F {
	rows := fn.Rows("table", len(table), "dim", dim)
	if dst == nil && rows == 0 {
		fn.Allocatable("dim", dim, 1, "pass a dst")
	}
	dst = Dst(fn, dst, "dim", dim)
	if Overlap(dst, table) && !Same(dst, table) {
		fn.Panicf("dst overlaps table")
	}
	if i := integers.CountBelow(ids, uint64(rows)); i < len(ids) {
		fn.Panicf("ids[%d] is %d, outside the table's %d rows", i, ids[i], rows)
	}
	for i := 0; race.Enabled && i < len(ids); i++ {
		race.Read(table[int(ids[i])*dim:][:dim])
	}
	Apart(fn, "dst", dst, "ids", ids)
	if weights != nil {
		fn.Len("weights", len(weights), "len(ids)", len(ids))
		Apart(fn, "dst", dst, "weights", weights)
	}
	return dst
}

// Normalize checks the arguments of the function of that name, and returns dst.
func Normalize[F Float](fn Func, dst, x []F, dim int) []F {
	fn.Rows("x", len(x), "dim", dim)
	dst = Dst(fn, dst, "len(x)", len(x))
	sameOrApart(fn, "dst", dst, "x", x)
	return dst
}

// FiniteTemperature checks the temperature of LogSumExp.
func (fn Func) FiniteTemperature(t float64) { fn.Below("temperature", t, 0, math.Inf(1)) }

// Correction checks what a variance takes from its divisor.
func (fn Func) Correction(correction float64) { fn.Below("correction", correction, 0, math.Inf(1)) }

// MeanAndSpread checks the arguments of MeanVariance or MeanStdDev, whose second output has the given name, and returns dst.
func MeanAndSpread[F Float](fn Func, dst []F, name string, spread []F, b *Batch[F], weights []F, correction float64) []F {
	fn.Correction(correction)
	dst = Weighted(fn, dst, b, weights)
	secondOutput(fn, name, spread, "Count×Dim", len(dst), dst, b)
	Apart(fn, name, spread, "weights", weights)
	return dst
}
