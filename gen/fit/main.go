// Fit prints the polynomial coefficients that the generator uses:
//
//	go run ./fit
package main

import (
	"fmt"
	"math"
)

// A problem asks for the polynomial P for which weight·|P − f| is least at its worst on [lo, hi].
type problem struct {
	name      string
	f, weight func(x float64) float64
	lo, hi    float64
	terms     int
}

var problems = []problem{
	{
		name:   "exp2: 2ˣ = 1 + x·P(x), relative error",
		f:      func(x float64) float64 { return math.Expm1(x*math.Ln2) / x },
		weight: func(x float64) float64 { return math.Abs(x) / math.Exp2(x) },
		lo:     -0.5, hi: 0.5, terms: 5,
	},
	{
		name:   "log2: log₂(1+x) = x·P(x), absolute error",
		f:      func(x float64) float64 { return math.Log1p(x) / math.Ln2 / x },
		weight: math.Abs,
		lo:     math.Sqrt2/2 - 1, hi: math.Sqrt2 - 1, terms: 8,
	},
	{
		name:   "tanh: (e²ˣ − 1)/2 = x + x²·P(x), relative error",
		f:      func(x float64) float64 { return (math.Expm1(2*x)/2 - x) / (x * x) },
		weight: func(x float64) float64 { return math.Abs(2 * x * x / math.Expm1(2*x)) },
		lo:     -math.Ln2 / 4, hi: math.Ln2 / 4, terms: 5,
	},
}

func main() {
	for _, p := range problems {
		c, worst := p.solve()
		fmt.Printf("// %s %.2g before rounding of its arithmetic\n", p.name, worst)
		for _, v := range c {
			fmt.Printf("%v, ", float32(v))
		}
		fmt.Println()
	}
}

// solve rounds the coefficients to float32 one at a time, and lets those that follow make up for it.
func (p problem) solve() (c []float64, worst float64) {
	const points = 2000
	x := make([]float64, points)
	for i := range x {
		x[i] = (p.lo+p.hi)/2 + (p.hi-p.lo)/2*math.Cos(math.Pi*(float64(i)+0.5)/points)
	}
	for len(c) < p.terms {
		c = append(c, float64(float32(p.minimax(x, c)[len(c)])))
	}
	for _, x := range x {
		worst = max(worst, p.miss(c, x))
	}
	return c, worst
}

func (p problem) miss(c []float64, x float64) float64 {
	return p.weight(x) * math.Abs(evaluate(c, x)-p.f(x))
}

// minimax completes the fixed coefficients by Lawson's method: least squares, with ever more emphasis on the worst points.
func (p problem) minimax(x, fixed []float64) (c []float64) {
	emphasis := make([]float64, len(x))
	for i := range emphasis {
		emphasis[i] = 1
	}
	for range 300 {
		columns := make([][]float64, p.terms-len(fixed)+1) // the free powers of x, then what they should add up to
		for i, x := range x {
			scale := p.weight(x) * math.Sqrt(emphasis[i])
			last := len(columns) - 1
			for j := range last {
				columns[j] = append(columns[j], scale*math.Pow(x, float64(len(fixed)+j)))
			}
			columns[last] = append(columns[last], scale*(p.f(x)-evaluate(fixed, x)))
		}
		c = append(fixed[:len(fixed):len(fixed)], leastSquares(columns)...)
		total := 0.0
		for i, x := range x {
			emphasis[i] *= p.miss(c, x)
			total += emphasis[i]
		}
		for i := range emphasis {
			emphasis[i] /= total
		}
	}
	return c
}

// leastSquares finds the mix of the other columns that is nearest the last, by Gram-Schmidt.
func leastSquares(columns [][]float64) []float64 {
	n := len(columns) - 1
	share := make([][]float64, n) // share[i][j] is how much of orthogonal column i column j held
	for i := range n {
		share[i] = make([]float64, n+1)
		for j := i + 1; j <= n; j++ {
			share[i][j] = dot(columns[i], columns[j]) / dot(columns[i], columns[i])
			for k := range columns[j] {
				columns[j][k] -= share[i][j] * columns[i][k]
			}
		}
	}
	mix := make([]float64, n)
	for i := n - 1; i >= 0; i-- {
		mix[i] = share[i][n] - dot(share[i][i+1:n], mix[i+1:])
	}
	return mix
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func evaluate(c []float64, x float64) (sum float64) {
	for i := len(c) - 1; i >= 0; i-- {
		sum = sum*x + c[i]
	}
	return sum
}
