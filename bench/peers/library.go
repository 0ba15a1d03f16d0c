package main

import (
	simd32 "github.com/tphakala/simd/f32"
	simd64 "github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/wavg/wavg/bench/internal/workload"
)

type (
	float         = workload.Float
	data[F float] = workload.Data[F]
	item[F float] = workload.Item[F]
	input         = workload.Input
)

// library is the vector operations of a Go peer. Each recipe is written once against it, and runs on every peer.
// What a peer lacks it borrows from tphakala/simd, which in turn borrows maximum and minimum. Operations without a dst work in place.
type library[F float] struct {
	name                  string
	sum, max, min         func(x []F) F
	dot                   func(x, y []F) F
	add, maximum, minimum func(x, y []F)
	scale                 func(x []F, by F)
	addScaled             func(x []F, w F, y []F)
	sub, mul, div, mulAdd func(dst, x, y []F)
	shift, times, pow     func(dst, x []F, number F)
	exp, log, sqrt        func(dst, x []F)
	clamp                 func(dst, x []F, low, high F)
	convolve              func(dst, x, taps []F)

	// vecMat writes Σ weights[t]·rows[t]. It may be nil, and so may matMul, which takes no stride.
	vecMat func(dst, weights, rows []F, stride int)
	matMul func(dst, x, y []F, inner int) []F
}

// combine writes Σ weights[t]·rows[t], in as few calls as the library can.
func (l *library[F]) combine(dst, weights, rows []F, stride int) {
	switch {
	case l.vecMat != nil:
		l.vecMat(dst, weights, rows, stride)
	case l.matMul != nil && stride == len(dst):
		l.matMul(dst, weights, rows[:len(weights)*stride], len(weights))
	default:
		l.times(dst, rows[:len(dst)], weights[0])
		for t := 1; t < len(weights); t++ {
			l.addScaled(dst, weights[t], rows[t*stride:][:len(dst)])
		}
	}
}

var gonumBLAS gonum.Implementation

var (
	simdSingle = library[float32]{
		name: "simd", sum: simd32.Sum, max: simd32.Max, min: simd32.Min, dot: simd32.DotProduct,
		add:     func(x, y []float32) { simd32.Add(x, x, y) },
		scale:   func(x []float32, by float32) { simd32.Scale(x, x, by) },
		maximum: vek32.Maximum_Inplace, minimum: vek32.Minimum_Inplace,
		addScaled: simd32.AddScaled, sub: simd32.Sub, mul: simd32.Mul, div: simd32.Div, mulAdd: simd32.MulAdd,
		shift: simd32.AddScalar, times: simd32.Scale, pow: simd32.Pow, exp: simd32.Exp, log: simd32.Log, sqrt: simd32.Sqrt,
		clamp: simd32.Clamp, convolve: simd32.ConvolveValid,
	}
	simdDouble = library[float64]{
		name: "simd", sum: simd64.Sum, max: simd64.Max, min: simd64.Min, dot: simd64.DotProduct,
		add:     func(x, y []float64) { simd64.Add(x, x, y) },
		scale:   func(x []float64, by float64) { simd64.Scale(x, x, by) },
		maximum: vek.Maximum_Inplace, minimum: vek.Minimum_Inplace,
		addScaled: simd64.AddScaled, sub: simd64.Sub, mul: simd64.Mul, div: simd64.Div, mulAdd: simd64.MulAdd,
		shift: simd64.AddScalar, times: simd64.Scale, pow: simd64.Pow, exp: simd64.Exp, log: simd64.Log, sqrt: simd64.Sqrt,
		clamp: simd64.Clamp, convolve: simd64.ConvolveValid,
	}
)

// peers are the libraries of one precision.
type peers[F float] struct {
	simd, vek, gonum library[F]
	sums             []library[F] // those three, and any other way to a weighted sum
	functions        []library[F] // each mixture of one peer's sums and another's exp and log
}

func singlePeers() peers[float32] {
	v, g := simdSingle, simdSingle
	v.name, v.sum, v.max, v.min, v.dot = "vek", vek32.Sum, vek32.Max, vek32.Min, vek32.Dot
	v.add, v.scale, v.matMul = vek32.Add_Inplace, vek32.MulNumber_Inplace, vek32.MatMul_Into
	v.mul = func(dst, x, y []float32) { vek32.Mul_Inplace(copied(dst, x), y) }
	v.div = func(dst, x, y []float32) { vek32.Div_Inplace(copied(dst, x), y) }
	v.shift = func(dst, x []float32, by float32) { vek32.AddNumber_Inplace(copied(dst, x), by) }
	v.exp = func(dst, x []float32) { vek32.Exp_Inplace(copied(dst, x)) }
	v.log = func(dst, x []float32) { vek32.Log_Inplace(copied(dst, x)) }

	g.name = "gonum"
	g.dot = func(x, y []float32) float32 { return gonumBLAS.Sdot(len(x), x, 1, y, 1) }
	g.scale = func(x []float32, by float32) { gonumBLAS.Sscal(len(x), by, x, 1) }
	g.addScaled = func(x []float32, w float32, y []float32) { gonumBLAS.Saxpy(len(x), w, y, 1, x, 1) }
	g.vecMat = func(dst, weights, rows []float32, stride int) {
		gonumBLAS.Sgemv(blas.Trans, len(weights), len(dst), 1, rows, stride, weights, 1, 0, dst, 1)
	}
	return peers[float32]{
		simd: simdSingle, vek: v, gonum: g, sums: []library[float32]{simdSingle, v, g},
		functions: []library[float32]{simdSingle, v, simdSingle.withFunctionsOf(v), v.withFunctionsOf(simdSingle)},
	}
}

// doublePeers has simd's VecMat, which float32 lacks. Here vek has no exp or log.
func doublePeers() peers[float64] {
	v, g, m := simdDouble, simdDouble, simdDouble
	v.name, v.sum, v.max, v.min, v.dot = "vek", vek.Sum, vek.Max, vek.Min, vek.Dot
	v.add, v.scale, v.matMul = vek.Add_Inplace, vek.MulNumber_Inplace, vek.MatMul_Into

	g.name, g.sum, g.max, g.min, g.dot = "gonum", floats.Sum, floats.Max, floats.Min, floats.Dot
	g.add, g.addScaled = floats.Add, floats.AddScaled
	g.scale = func(x []float64, by float64) { floats.Scale(by, x) }
	g.vecMat = func(dst, weights, rows []float64, stride int) {
		gonumBLAS.Dgemv(blas.Trans, len(weights), len(dst), 1, rows, stride, weights, 1, 0, dst, 1)
	}

	m.name, m.vecMat = "simd VecMat", simd64.VecMat
	return peers[float64]{
		simd: simdDouble, vek: v, gonum: g, sums: []library[float64]{simdDouble, v, g, m},
		functions: []library[float64]{simdDouble, v.withFunctionsOf(simdDouble)},
	}
}

// copied is what vek's _Into functions do first, without their refusal of dst == x.
func copied(dst, x []float32) []float32 {
	if &dst[0] != &x[0] {
		copy(dst, x)
	}
	return dst[:len(x)]
}

// withFunctionsOf is l with the exp and log of other.
func (l library[F]) withFunctionsOf(other library[F]) library[F] {
	l.name, l.exp, l.log = l.name+"+"+other.name, other.exp, other.log
	return l
}

// filled is n copies of a value.
func filled[F float](n int, value F) []F {
	x := make([]F, n)
	for i := range x {
		x[i] = value
	}
	return x
}

// counting is n numbers from first on.
func counting[F float](first, n int) []F {
	x := make([]F, n)
	for i := range x {
		x[i] = F(first + i)
	}
	return x
}
