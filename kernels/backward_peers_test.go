package kernels_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// gradientCase is one of torch's answers: the gradients by X, by Side if there is one, and by each of Params.
type gradientCase struct {
	Kernel, Name    string
	Count, Len, Dim int
	Coefficient     float64
	Keep            []int
	X, Side, Dy     []float32
	Params          [][]float32
	Gradients       [][]float64
}

// gradients calls the case's kernel on a view of its values, with outputs that start as NaN.
func (c *gradientCase) gradients(b kernels.Batch, side []float32, positions int) [][]float64 {
	blank := func(n int) []float32 { return tensorOf(n, float32(math.NaN())) }
	dx, dside := blank(positions*c.Dim), blank(positions)
	switch c.Kernel {
	case "WeightedMean":
		kernels.WeightedMeanBackward(dx, dside, b, side, c.Dy)
	case "SoftmaxPool":
		kernels.SoftmaxPoolBackward(dx, dside, b, side, c.Coefficient, c.Dy)
	case "GeM":
		dp := kernels.GeMBackward(dx, b, c.Coefficient, 1e-6, c.Dy)
		return [][]float64{widened(dx), {dp}}
	case "Normalize":
		kernels.NormalizeBackward(dx, c.X, c.Dim, c.Dy)
		return [][]float64{widened(dx)}
	case "Attention":
		w, bias, v := c.Params[0], c.Params[1], c.Params[2]
		grads := kernels.AttentionGradients{X: dx, W: blank(len(w)), Bias: blank(len(v)), V: blank(len(v))}
		kernels.NewAttention(w, bias, v).Backward(grads, b, c.Dy)
		return [][]float64{widened(dx), widened(grads.W), widened(grads.Bias), widened(grads.V)}
	}
	return [][]float64{widened(dx), widened(dside)}
}

// views holds the case's values in each way that a batch can. Masked positions hold NaN, or an id outside the table.
func (c *gradientCase) views() map[string]kernels.Batch {
	x, quantized, ids := slices.Clone(c.X), make([]int8, len(c.X)), make([]int, len(c.Keep))
	var vectors []kernels.Values
	for i, v := range x {
		if quantized[i] = int8(32 * v); c.Keep[i/c.Dim] == 0 {
			x[i] = float32(math.NaN())
		}
	}
	for i, keep := range c.Keep {
		ids[i], vectors = (i+1)*keep-1, append(vectors, kernels.Float32(x[i*c.Dim:][:c.Dim]))
	}
	half := kernels.Float16(kernels.ToFloat16[uint16](nil, x))
	return map[string]kernels.Batch{
		"float32":  kernels.Sequences(x, c.Count, c.Len, c.Dim),
		"float16":  half.Sequences(c.Count, c.Len, c.Dim),
		"bfloat16": kernels.BFloat16(kernels.ToBFloat16[uint16](nil, x)).Sequences(c.Count, c.Len, c.Dim),
		"int8":     kernels.Int8(quantized, []float32{1.0 / 32}).Sequences(c.Count, c.Len, c.Dim),
		"lookup":   kernels.Lookup(half, c.Dim, ids).Split(kernels.Every(c.Len)),
		"stack":    kernels.Stack(vectors).Split(kernels.Every(c.Len)),
	}
}

// packed drops the masked positions, and leaves one of NaN before each item, outside its span.
// It returns where each position came from, or −1.
func (c *gradientCase) packed() (b kernels.Batch, from []int) {
	var starts, ends []int
	for item := range c.Count {
		from = append(from, -1)
		starts = append(starts, len(from))
		for i := item * c.Len; i < (item+1)*c.Len; i++ {
			if c.Keep[i] != 0 {
				from = append(from, i)
			}
		}
		ends = append(ends, len(from))
	}
	x := moved(c.X, from, c.Dim, float32(math.NaN()))
	return kernels.Sequences(x, 1, len(from), c.Dim).Split(kernels.Ranges(starts, ends)), from
}

func moved[F float32 | float64](x []F, from []int, size int, gap F) (out []F) {
	for _, i := range from {
		if i < 0 || x == nil {
			out = append(out, slices.Repeat([]F{gap}, size)...)
		} else {
			out = append(out, x[i*size:][:size]...)
		}
	}
	return out
}

// gradientBounds are the errors that the documentation states, over each gradient's largest entry.
var gradientBounds = map[string][]float64{
	"WeightedMean": {2e-7, 6e-8}, "SoftmaxPool": {2e-7, 6e-8}, "GeM": {4e-7, 1e-8}, "Normalize": {1e-7}, "Attention": {2e-6, 2e-6, 2e-6, 2e-6},
}

// require holds each gradient to its bound, and raises its entry in found to its error.
func (c *gradientCase) require(t *testing.T, view string, got, want [][]float64, found *[4]float64) {
	t.Helper()
	for g := range want {
		largest, worst := max(slices.Max(want[g]), -slices.Min(want[g])), 0.0
		for i := range want[g] {
			worst = max(worst, math.Abs(got[g][i]-want[g][i])/largest)
		}
		if found[g] = max(found[g], worst); !(worst <= gradientBounds[c.Kernel][g]) {
			t.Errorf("%s, %s, on %s: gradient %d is off by %.2g of its largest entry", c.Kernel, c.Name, view, g, worst)
		}
	}
}

func TestGradientsMatchTorch(t *testing.T) {
	var answers struct{ Cases []gradientCase }
	data, err := os.ReadFile("testdata/gradients.json")
	if err == nil {
		err = json.Unmarshal(data, &answers)
	}
	if err != nil || len(answers.Cases) == 0 {
		t.Fatalf("%d cases: %v", len(answers.Cases), err)
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		found := map[string]*[4]float64{}
		for kernel := range gradientBounds {
			found[kernel] = new([4]float64)
		}
		for _, c := range answers.Cases {
			for name, b := range c.views() {
				c.require(t, name, c.gradients(b.Masked(kernels.MaskOf(c.Keep)), c.Side, len(c.Keep)), c.Gradients, found[c.Kernel])
			}
			if c.Kernel == "Normalize" {
				continue
			}
			b, from := c.packed()
			want := slices.Clone(c.Gradients)
			if want[0] = moved(want[0], from, c.Dim, 0); c.Side != nil {
				want[1] = moved(want[1], from, 1, 0)
			}
			c.require(t, "ranges", c.gradients(b, moved(c.Side, from, 1, float32(math.NaN())), len(from)), want, found[c.Kernel])
		}
		for kernel, bounds := range gradientBounds {
			t.Logf("%s: %.2g", kernel, found[kernel][:len(bounds)])
		}
	})
}
