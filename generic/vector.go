package generic

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// The loops here keep several results side by side, since one alone would wait for each step before the next.
// A long sum is that of its two halves, so its error hardly grows with its length.

// sum is Σx.
func sum[F Float](x []F) float64 {
	if half := len(x) / 2; half > 2*blockLen {
		return sum(x[:half]) + sum(x[half:])
	}
	var a, b, c, d float64
	for ; len(x) > 4; x = x[4:] {
		a, b, c, d = a+float64(x[0]), b+float64(x[1]), c+float64(x[2]), d+float64(x[3])
	}
	for _, x := range x {
		a += float64(x)
	}
	return (a + b) + (c + d)
}

// sumAndSigns is Σx, and whether a value has the sign of a negative one.
func sumAndSigns[F Float](x []F) (total float64, signed bool) {
	if half := len(x) / 2; half > blockLen {
		total, signed = sumAndSigns(x[:half])
		rest, restSigned := sumAndSigns(x[half:])
		return total + rest, signed || restSigned
	}
	var bits uint64
	for ; len(x) > 2; x = x[2:] {
		a, b := float64(x[0]), float64(x[1])
		total, bits = total+(a+b), bits|math.Float64bits(a)|math.Float64bits(b)
	}
	for _, x := range x {
		total, bits = total+float64(x), bits|math.Float64bits(float64(x))
	}
	return total, int64(bits) < 0
}

// dot is Σx·y.
func dot[X, Y Float](x []X, y []Y) float64 {
	y = y[:len(x)]
	if half := len(x) / 2; half > 2*blockLen {
		return dot(x[:half], y) + dot(x[half:], y[half:])
	}
	var a, b, c, d float64
	i := 0
	for ; i < len(x)-3; i += 4 {
		a += float64(x[i]) * float64(y[i])
		b += float64(x[i+1]) * float64(y[i+1])
		c += float64(x[i+2]) * float64(y[i+2])
		d += float64(x[i+3]) * float64(y[i+3])
	}
	for ; i < len(x); i++ {
		a += float64(x[i]) * float64(y[i])
	}
	return (a + b) + (c + d)
}

// sumOfSquares is Σw·(x − centre)². Nil weights are ones.
func sumOfSquares[F Float](x, weights []F, centre float64) float64 {
	if half := len(x) / 2; half > 2*blockLen {
		return sumOfSquares(x[:half], weights, centre) + sumOfSquares(x[half:], from(weights, half), centre)
	}
	var a, b float64
	for ; len(x) > 2 && weights == nil; x = x[2:] {
		d, e := float64(x[0])-centre, float64(x[1])-centre
		a, b = a+d*d, b+e*e
	}
	for i, x := range x {
		d := float64(x) - centre
		a += arith.WeightAt(weights, i) * d * d
	}
	return a + b
}

// least is the least of sign·x: +Inf if there is none, and NaN if one is.
func least[F Float](x []F, sign F) float64 {
	low := F(math.Inf(1))
	for ; len(x) > 4; x = x[4:] {
		low = min(low, min(min(sign*x[0], sign*x[1]), min(sign*x[2], sign*x[3])))
	}
	for _, x := range x {
		low = min(low, sign*x)
	}
	return float64(low)
}

func greatest[F Float](x []F) float64 { return -least(x, -1) }

// extremes are the least and the greatest of x. Both are NaN if a value is.
func extremes[F Float](x []F) (lo, hi float64) { return least(x, 1), greatest(x) }

func largestMagnitude[F Float](x []F) float64 {
	lo, hi := extremes(x)
	return max(-lo, hi, 0)
}

// scaled sets dst to factor·x, and returns it.
func scaled[D, F Float](dst []D, x []F, factor float64) []D {
	dst = dst[:len(x)]
	for i, x := range x {
		dst[i] = D(factor * float64(x))
	}
	return dst
}

func fill[F Float](s []F, x float64) {
	for i := range s {
		s[i] = F(x)
	}
}

// from is weights[i:], or nil for nil.
func from[F Float](weights []F, i int) []F {
	if weights == nil {
		return nil
	}
	return weights[i:]
}
