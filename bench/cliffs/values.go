package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/internal/draw"
)

// variation puts other values in an input. It replaces slices and never writes to them, since the ordinary input shares them.
type variation struct {
	class  *class
	name   string
	change func(*workload.Input)
}

// content makes other values in place of some ordinary ones, which have dim channels.
type content struct {
	class *class
	name  string
	from  func(x []float32, dim int) []float32
}

var (
	inf, nan = float32(math.Inf(1)), float32(math.NaN())

	zeroChannels = mapped(func(i, dim int, v float32) float32 {
		if i%dim%3 == 0 {
			return 0
		}
		return v
	})
	alternating = mapped(func(i, dim int, _ float32) float32 { return float32(1 - i/dim%2*2) })
)

// contents lists the fuzzer's kinds of values, and ordinary values with one fault.
func contents() (all []content) {
	for kind := range draw.Kinds {
		c := content{rareValues, kind.String(), func(x []float32, dim int) []float32 { return drawn(kind, len(x), dim) }}
		if kind == draw.Rectified {
			c.class = zeros
		}
		all = append(all, c)
	}
	for _, v := range []float32{nan, inf, -inf, 1e-40, 0, 3e38} {
		all = append(all, content{rareValues, fmt.Sprintf("with one %g", v), func(x []float32, _ int) []float32 {
			x = slices.Clone(x)
			x[len(x)/3] = v
			return x
		}})
	}
	for _, factor := range []float32{1e-20, 1e-8, 1e8, 1e20} {
		all = append(all, content{rareValues, fmt.Sprintf("near %g", factor), scaled(factor)})
	}
	return append(all,
		content{rareValues, "with one position of NaN", func(x []float32, dim int) []float32 {
			x = slices.Clone(x)
			copy(x[len(x)/dim/3*dim:], slices.Repeat([]float32{nan}, dim))
			return x
		}},
		content{rareValues, "of ±1 that cancel", alternating},
		content{zeros, "all zero", scaled(0)},
		content{zeros, "with zero channels", zeroChannels})
}

// variations lists the changes to an input's values, and to its weights, scores or variances if it has any.
func variations(d *workload.Input) (all []variation) {
	// A fractional power of a negative number is NaN, and so is a negative variance: with their signs, most kinds would be one case.
	unsigned := func(x []float32, _ int) []float32 { return x }
	if d.P != math.Trunc(d.P) {
		unsigned = absolute
		all = append(all, variation{rareValues, "values negative", func(d *workload.Input) { d.X = scaled(-1)(d.X, d.Dim) }})
	}
	for _, c := range contents() {
		all = append(all, variation{c.class, "values " + c.name, func(d *workload.Input) { d.X = unsigned(c.from(d.X, d.Dim), d.Dim) }})
	}

	name, side, dim := "weights", func(d *workload.Input) *[]float32 { return &d.Weights }, 1
	if d.Variances != nil {
		name, side, dim = "variances", func(d *workload.Input) *[]float32 { return &d.Variances }, d.Dim
	} else if d.Weights == nil {
		return all
	}
	for _, c := range contents() {
		class := c.class
		if d.Variances != nil {
			class = rareValues // a variance of zero is no mere zero
		}
		all = append(all, variation{class, name + " " + c.name, func(d *workload.Input) { *side(d) = absolute(c.from(*side(d), dim), dim) }})
		if slices.ContainsFunc(c.from(*side(d), dim), func(v float32) bool { return v < 0 }) {
			all = append(all, variation{rareValues, "signed " + name + " " + c.name, func(d *workload.Input) { *side(d) = c.from(*side(d), dim) }})
		}
	}
	for _, factor := range []float32{1e-30, 1e-8, 1e8, 1e30} {
		all = append(all, variation{zeros, fmt.Sprintf("zero channels under %s near %g", name, factor), func(d *workload.Input) {
			d.X, *side(d) = zeroChannels(d.X, d.Dim), scaled(factor)(*side(d), dim)
		}})
	}
	return all
}

func mapped(f func(i, dim int, v float32) float32) func([]float32, int) []float32 {
	return func(x []float32, dim int) []float32 {
		out := make([]float32, len(x))
		for i, v := range x {
			out[i] = f(i, dim, v)
		}
		return out
	}
}

func scaled(factor float32) func([]float32, int) []float32 {
	return mapped(func(_, _ int, v float32) float32 { return v * factor })
}

var absolute = mapped(func(_, _ int, v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) })

// draws keeps what drawn has made, since drawing takes far longer than most kernels.
var draws = map[[3]int][]float32{}

func drawn(kind draw.Kind, n, dim int) []float32 {
	key := [3]int{int(kind), n, dim}
	if draws[key] == nil {
		x, next := make([]float32, n), draw.New(uint64(n)).Source(kind, n, dim)
		for i := range x {
			x[i] = float32(next())
		}
		draws[key] = x
	}
	return draws[key]
}
