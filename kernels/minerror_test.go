package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// reconstructionError is Σ|xᵢ − cᵢ·p|² with the best multiples cᵢ of p = Σw·x.
func reconstructionError(x, w []float64) (total float64) {
	p := make([]float64, len(x)/len(w))
	for i, v := range x {
		p[i%len(p)] += w[i/len(p)] * v
	}
	for row := range slices.Chunk(x, len(p)) {
		var along, square float64
		for c := range p {
			along, square = along+row[c]*p[c], square+p[c]*p[c]
		}
		for c := range p {
			total += math.Pow(row[c]-along/square*p[c], 2)
		}
	}
	return total
}

func TestMinErrorPoolIsOptimal(t *testing.T) {
	onBothPackages(t, testMinErrorOptimal, testMinErrorOptimal)
}

func testMinErrorOptimal[F generic.Float](t *testing.T, api *poolAPI[F]) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][2]int{{1, 5}, {7, 1}, {3, 2}, {5, 40}, {40, 5}, {33, 70}} {
		length, dim := shape[0], shape[1]
		x, weights := make([]F, length*dim), make([]F, length)
		for i := range x {
			x[i] = F(random.NormFloat64())
		}
		b := generic.Sequences(x, 1, length, dim)
		pooled := api.withWeightsOut["MinErrorPool"](nil, weights, b)

		var net, gross float64
		w, want := floatsOf[float64](weights), make([]float64, dim)
		for i := range w {
			net, gross = net+w[i], gross+math.Abs(w[i])
			for c := range want {
				want[c] += w[i] * float64(x[i*dim+c])
			}
		}
		if !(net > 0) || !testkit.Near(gross, 1, 1e-6) {
			t.Fatalf("%v: Σw is %v and Σ|w| is %v", shape, net, gross)
		}
		testkit.AllNear(t, pooled, want, 1e-5, 0)

		best := reconstructionError(floatsOf[float64](x), w)
		for trial := range 60 {
			other := slices.Clone(w)
			for i := range other {
				other[i] += random.NormFloat64() * math.Pow(10, -float64(trial%6))
			}
			if e := reconstructionError(floatsOf[float64](x), other); !(best <= e+1e-10) {
				t.Fatalf("%v: the error is %v, but other weights give %v", shape, best, e)
			}
		}
	}
}

// withSingularValues is a 64×64 matrix, exact in float32 if the values are multiples of 2⁻¹⁸ below 1.
// Its k-th singular vectors are the k-th row of Hadamard's matrix.
func withSingularValues[F generic.Float](values []float64) []F {
	x := make([]F, 64*64)
	for i := range x {
		for k, value := range values {
			x[i] += F(value * hadamard(k, i/64) * hadamard(k, i%64))
		}
	}
	return x
}

func hadamard(row, col int) float64 {
	sign := 1.0
	for common := row & col; common != 0; common &= common - 1 {
		sign = -sign
	}
	return sign
}

func TestMinErrorPoolCloseSingularValues(t *testing.T) {
	onBothPackages(t, testCloseSingularValues, testCloseSingularValues)
}

func testCloseSingularValues[F generic.Float](t *testing.T, api *poolAPI[F]) {
	const top = 5
	for _, gap := range []float64{0x1p-4, 0x1p-10, 0x1p-18, 0} {
		t.Run(fmt.Sprint(gap), func(t *testing.T) {
			values := make([]float64, 64)
			for k := range values {
				values[k] = math.Floor(float64(k)/70*0x1p18) / 0x1p18
			}
			values[top], values[40] = 1, 1-gap
			x, weights := withSingularValues[F](values), make([]F, 64)
			pooled := api.withWeightsOut["MinErrorPool"](nil, weights, generic.Sequences(x, 1, 64, 64))

			want := make([]float64, 64)
			for i := range want {
				want[i] = hadamard(top, i) // adds up to 0, so the first weight decides the sign
			}
			best := reconstructionError(floatsOf[float64](x), want)
			testkit.AllNear(t, []float64{reconstructionError(floatsOf[float64](x), floatsOf[float64](weights))}, []float64{best}, 0, 1e-12)
			if gap > 0 {
				testkit.AllNear(t, pooled, want, 1e-5, 0)
			}
		})
	}
}

func TestPoolsWithWeightsOnEdges(t *testing.T) {
	onBothPackages(t, testWeightsOnEdges, testWeightsOnEdges)
}

func testWeightsOnEdges[F generic.Float](t *testing.T, api *poolAPI[F]) {
	type v = []float64
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		name, why          string
		x, pooled, weights v // three positions of two channels; the middle one is masked
	}{
		{"MinErrorPool", "zeros", v{0, 0, nan, 1, 0, 0}, v{0, 0}, v{0.5, 0, 0.5}},
		{"MinErrorPool", "opposite rows", v{-1, 2, nan, 1, 1, -2}, v{-1, 2}, v{0.5, 0, -0.5}},
		{"MinErrorPool", "huge", v{1e38, 1e38, nan, 1, 3e38, 3e38}, v{2.5e38, 2.5e38}, v{0.25, 0, 0.75}},
		{"MinErrorPool", "tiny", v{1e-37, 1e-37, nan, 1, 3e-37, 3e-37}, v{2.5e-37, 2.5e-37}, v{0.25, 0, 0.75}},
		{"MinErrorPool", "infinity", v{1, inf, 1, 1, 0, 0}, v{nan, nan}, v{nan, 0, nan}},
		{"InverseVariancePool", "far from 0", v{300, 300.0625, nan, 1, 300, 300.125}, v{300, 300.075}, v{0.8, 0, 0.2}},
		{"InverseVariancePool", "equal values", v{0.1, 0.1, nan, 1, 5, 6}, v{0.1, 0.1}, v{1, 0, 0}},
		{"InverseVariancePool", "ties", v{0.1, 0.1, nan, 1, 0.7, 0.7}, v{0.4, 0.4}, v{0.5, 0, 0.5}},
		{"InverseVariancePool", "huge", v{-1.5e38, 1.5e38, nan, 1, -3e38, 3e38}, v{-1.8e38, 1.8e38}, v{0.8, 0, 0.2}},
		{"InverseVariancePool", "tiny", v{0, 1e-30, nan, 1, 0, 2e-30}, v{0, 1.2e-30}, v{0.8, 0, 0.2}},
		{"InverseVariancePool", "infinity", v{1, inf, 1, 1, 0, 0}, v{nan, nan}, v{nan, 0, nan}},
	} {
		t.Run(c.name+"/"+c.why, func(t *testing.T) {
			for _, widen := range []int{1, 3, 8, 75} {
				var x v
				for row := range slices.Chunk(c.x, 2) {
					x = append(x, slices.Repeat(row, widen)...)
				}
				b := generic.Sequences(floatsOf[F](slices.Repeat(x, 2)), 2, 3, 2*widen).Masked(generic.MaskOf([]int{1, 0, 1, 0, 0, 0}))
				weights := ripple[F](6)
				pooled := api.withWeightsOut[c.name](nil, weights, b)
				testkit.AllNear(t, pooled, append(slices.Repeat(c.pooled, widen), make(v, b.Dim)...), 0, 2e-6)
				testkit.AllNear(t, weights, append(c.weights, 0, 0, 0), 0, 2e-6)
			}
		})
	}
}

// Steps in float32 cannot tell such singular values apart, and the rest lie so far below that the iteration ends early.
// All but the first singular vector sum to 0, which puts the rule for the sign to the test as well.
func TestMinErrorPoolFindsAHiddenTwin(t *testing.T) { testkit.OnEveryPath(t, testHiddenTwin) }

func testHiddenTwin(t *testing.T) {
	for _, gap := range []float64{0x1p-4, 0x1p-12, 0x1p-16, 0x1p-18} {
		for _, twin := range []int{1, 7, 21, 40, 58, 63} {
			for _, order := range [][2]int{{0, twin}, {twin, 0}} {
				values := make([]float64, 64)
				for k := range values {
					values[k] = float64(k) / 1024
				}
				values[order[0]], values[order[1]] = 1, 1-gap
				want := make([]float64, 64)
				for i := range want {
					want[i] = hadamard(order[0], i)
				}
				pooled := kernels.MinErrorPool(nil, nil, kernels.Sequences(withSingularValues[float32](values), 1, 64, 64))
				testkit.AllNear(t, pooled, want, 1e-5, 0)
			}
		}
	}
}

func TestMinErrorPoolAgreesWithFloat64(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		// Noise, and a shared direction that is faint or strong in it, at any scale.
		length, dim := 24+random.IntN(150), 24+random.IntN(150)
		shared, scale := math.Pow(2, 8*random.Float64()-3), math.Pow(2, 120*random.Float64()-60)
		direction, x := make([]float64, dim), make([]float32, length*dim)
		for c := range direction {
			direction[c] = shared * math.Pow(random.Float64(), float64(dim%5*3))
		}
		largest := 0.0
		for i := range x {
			x[i] = float32(scale * (direction[i%dim] + random.Float64() - 0.5))
			largest = max(largest, math.Abs(float64(x[i])))
		}
		weights, wantWeights := make([]float32, length), make([]float64, length)
		want := generic.MinErrorPool(nil, wantWeights, generic.Sequences(floatsOf[float64](x), 1, length, dim))
		testkit.AllNear(t, kernels.MinErrorPool(nil, weights, kernels.Sequences(x, 1, length, dim)), want, 2e-6*largest, 0)
		testkit.AllNear(t, weights, wantWeights, 2e-6*slices.Max(wantWeights), 0)
	}
}

// The products of so large an item are cut into 11 segments of 9 rows, which is more than it has.
func TestMinErrorPoolOfRowsThatDoNotFillItsSegments(t *testing.T) {
	if testing.Short() {
		t.Skip("takes 46 MB")
	}
	const length, dim = 89, 130_000
	pooled := kernels.MinErrorPool(nil, nil, kernels.Sequences(tensorOf(length*dim, 3), 1, length, dim))
	testkit.AllNear(t, pooled, tensorOf(dim, 3), 0, 2e-6)
}
