package main

import (
	simd "github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/wavg/wavg/bench/internal/workload"
)

type (
	input  = workload.Input
	item   = workload.Item
	vector = []float32
)

// library is the vector operations of a Go peer. Each recipe is written once against it, and runs on every peer.
// Operations without a dst work in place.
type library struct {
	name          string
	sum, max, min func(x vector) float32
	dot           func(x, y vector) float32
	add           func(x, y vector)
	scale         func(x vector, by float32)
	addScaled     func(x vector, w float32, y vector)
	mul, div      func(dst, x, y vector)
	shift         func(dst, x vector, by float32)
	exp, log      func(dst, x vector)
	combine       func(dst, weights, rows vector) // Σ weights[t]·rows[t]
}

var simdLibrary = library{
	name: "simd", sum: simd.Sum, max: simd.Max, min: simd.Min, dot: simd.DotProduct,
	add:       func(x, y vector) { simd.Add(x, x, y) },
	scale:     func(x vector, by float32) { simd.Scale(x, x, by) },
	addScaled: simd.AddScaled, mul: simd.Mul, div: simd.Div, shift: simd.AddScalar, exp: simd.Exp, log: simd.Log,
	combine: func(dst, weights, rows vector) {
		simd.Scale(dst, rows, weights[0])
		for t := 1; t < len(weights); t++ {
			simd.AddScaled(dst, weights[t], rows[t*len(dst):][:len(dst)])
		}
	},
}

var vekLibrary = library{
	name: "vek", sum: vek32.Sum, max: vek32.Max, min: vek32.Min, dot: vek32.Dot,
	add: vek32.Add_Inplace, scale: vek32.MulNumber_Inplace,
	addScaled: simd.AddScaled, // vek has none
	mul:       func(dst, x, y vector) { vek32.Mul_Inplace(copied(dst, x), y) },
	div:       func(dst, x, y vector) { vek32.Div_Inplace(copied(dst, x), y) },
	shift:     func(dst, x vector, by float32) { vek32.AddNumber_Inplace(copied(dst, x), by) },
	exp:       func(dst, x vector) { vek32.Exp_Inplace(copied(dst, x)) },
	log:       func(dst, x vector) { vek32.Log_Inplace(copied(dst, x)) },
	combine:   func(dst, weights, rows vector) { vek32.MatMul_Into(dst, weights, rows, len(weights)) },
}

// copied is what vek's _Into functions do first, without their refusal of dst == x.
func copied(dst, x vector) vector {
	if &dst[0] != &x[0] {
		copy(dst, x)
	}
	return dst[:len(x)]
}

var gonumBLAS gonum.Implementation

// gonumLibrary is gonum's BLAS, with simd for what BLAS lacks.
var gonumLibrary = func() library {
	l := simdLibrary
	l.name = "gonum"
	l.dot = func(x, y vector) float32 { return gonumBLAS.Sdot(len(x), x, 1, y, 1) }
	l.scale = func(x vector, by float32) { gonumBLAS.Sscal(len(x), by, x, 1) }
	l.addScaled = func(x vector, w float32, y vector) { gonumBLAS.Saxpy(len(x), w, y, 1, x, 1) }
	l.combine = func(dst, weights, rows vector) {
		gonumBLAS.Sgemv(blas.Trans, len(weights), len(dst), 1, rows, len(dst), weights, 1, 0, dst, 1)
	}
	return l
}()

// withFunctionsOf is l with the exp and log of other.
func (l library) withFunctionsOf(other library) library {
	l.name, l.exp, l.log = l.name+"+"+other.name, other.exp, other.log
	return l
}

var (
	simdAndVek = []library{simdLibrary, vekLibrary}
	withBLAS   = []library{simdLibrary, vekLibrary, gonumLibrary}
	everyMix   = []library{simdLibrary, vekLibrary, simdLibrary.withFunctionsOf(vekLibrary), vekLibrary.withFunctionsOf(simdLibrary)}
)
