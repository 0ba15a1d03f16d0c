package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// pooledLoss is Σ dy·y, where formula gives an item's y from its kept rows and their weights or scores.
// The inputs are x, side and then the parameters.
func (p *problem) pooledLoss(inputs [][]float64, formula func(rows [][]float64, side []float64) []expectation) (loss float64) {
	for item := range p.count {
		var (
			rows [][]float64
			side []float64
		)
		for _, i := range p.kept(item) {
			rows = append(rows, inputs[0][(item*p.length+i)*p.dim:][:p.dim])
			if p.side != nil {
				side = append(side, inputs[1][item*p.length+i])
			}
		}
		for c, y := range formula(rows, side) {
			loss += y.Want * p.dyOf(item)[c]
		}
	}
	return loss
}

// byChannel applies the formula for one channel to each.
func byChannel(rows [][]float64, dim int, formula func(x []float64) expectation) (y []expectation) {
	for c := range dim {
		var x []float64
		for _, row := range rows {
			x = append(x, row[c])
		}
		y = append(y, formula(x))
	}
	return y
}

// differentiable gives the inputs of a backward kernel, in the order of its outputs, and the loss by the forward formula.
func (p *problem) differentiable(name string) (inputs [][]float64, loss func() float64) {
	inputs = [][]float64{slices.Clone(p.x)}
	var formula func(rows [][]float64, side []float64) []expectation
	switch name {
	case "WeightedMeanBackward":
		inputs = append(inputs, slices.Clone(p.side))
		formula = func(rows [][]float64, w []float64) []expectation {
			return byChannel(rows, p.dim, func(x []float64) expectation { return p.WeightedMean(x, w) })
		}
	case "SoftmaxPoolBackward":
		inputs = append(inputs, slices.Clone(p.side))
		formula = func(rows [][]float64, scores []float64) []expectation {
			return p.SoftmaxPool(rows, p.dim, scores, p.coefficient)
		}
	case "GeMBackward":
		inputs = append(inputs, []float64{p.coefficient})
		formula = func(rows [][]float64, _ []float64) []expectation {
			return byChannel(rows, p.dim, func(x []float64) expectation { return p.GeM(x, inputs[1][0], p.settings[0]) })
		}
	case "AttentionBackward":
		inputs = append(inputs, slices.Clone(p.tensors[0]), slices.Clone(p.tensors[1]), slices.Clone(p.tensors[2]))
		formula = func(rows [][]float64, _ []float64) []expectation {
			y, _ := p.AttentionPool(rows, p.dim, inputs[1], inputs[2], inputs[3])
			return y
		}
	case "NormalizeBackward":
		formula = func(rows [][]float64, _ []float64) []expectation { return p.Normalize(rows[0]) }
	}
	return inputs, func() float64 { return p.pooledLoss(inputs, formula) }
}

// TestGradientsMatchFiniteDifferences checks the gradients against the forward formulas alone.
func TestGradientsMatchFiniteDifferences(t *testing.T) {
	const step, hidden = 1e-5, 5
	eachKernel(t, func(t *testing.T, k *kernel) {
		if !strings.HasSuffix(k.name, "Backward") {
			t.SkipNow()
		}
		for i, coefficient := range []float64{0.5, 1, 2.9, 20} {
			r := recipe{seed: uint64(i), count: 3, length: 6, dim: []int{2, 17, 3, 4}[i], values: positive, masking: holes}
			if k.family == loose {
				r.length = 1
			}
			p := k.problem(r)
			p.Big, p.skipSecond, p.coefficient, p.settings, p.side = false, false, coefficient, []float64{0.3}, nil
			p.x, p.dy = p.draw(positive, len(p.x)), p.draw(centred, len(p.dy))
			p.tensors = [][]float64{p.draw(centred, hidden*p.dim), p.draw(centred, hidden), p.draw(centred, hidden)}
			for j := range p.tensors[0] {
				p.tensors[0][j] = p.round(p.tensors[0][j] / float64(p.dim))
			}
			if k.totals == 0 && k.family != loose {
				p.side = p.draw(positive, p.count*p.length)
			}
			inputs, loss := p.differentiable(k.name)
			want := make(results, len(inputs))
			for g, input := range inputs {
				for j, x := range input {
					input[j] = x + step
					above := loss()
					input[j] = x - step
					want[g], input[j] = append(want[g], (above-loss())/(2*step)), x
				}
			}
			for _, path := range kernels.Paths() {
				for g, got := range (trial{t, k, path}).outputs(p) {
					testkit.AllNear(t, got, want[g], modelled*max(slices.Max(want[g]), -slices.Min(want[g])), 0)
				}
			}
		}
	})
}
