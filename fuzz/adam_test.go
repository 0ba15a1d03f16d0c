package main

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// drawAdam takes x for the gradient.
func drawAdam(p *problem) {
	p.n = p.step()
	p.settings = []float64{
		anyOf(p, 1e-3, 1e-3, 1, 0, 3e-7), p.decay(), anyOf(p, 0.999, 0.95, 0, 0.3, 0.999999),
		anyOf(p, 1e-8, 1e-8, 1e-3, 1e-15, 1e-30), anyOf(p, 0, 0.01, 0.5),
	}
	p.tensors = [][]float32{p.drawBeside(len(p.x)), p.drawBeside(len(p.x)), p.drawBeside(len(p.x))}
	dropSigns(p.tensors[2])
	if p.n == 1 {
		clear(p.tensors[1])
		clear(p.tensors[2])
	}
}

func (p *problem) adamConfig() generic.AdamConfig {
	s := p.settings
	return generic.AdamConfig{LearningRate: s[0], Beta1: s[1], Beta2: s[2], Eps: s[3], WeightDecay: s[4]}
}

func runAdam[F generic.Float](c *call[F]) {
	step := either(c, kernels.AdamStep, generic.AdamStep[F])
	step(c.state(c.tensors[0]), c.values(), c.state(c.tensors[1]), c.state(c.tensors[2]), c.n, c.adamConfig())
}

func expectAdam(p *problem) expectations {
	cfg := p.adamConfig()
	rate, beta1, beta2 := p.number(cfg.LearningRate), p.number(cfg.Beta1), p.number(cfg.Beta2)
	seen1, seen2 := p.seen(cfg.Beta1, p.n), p.seen(cfg.Beta2, p.n)
	params, ms, vs := p.numbers(p.tensors[0]), p.numbers(p.tensors[1]), p.numbers(p.tensors[2])
	out := make(expectations, 3)
	for i, grad := range p.numbers(p.x) {
		m, v := ms[i].lerp(grad, beta1), vs[i].lerp(grad.mul(grad), beta2)
		gain := rate.div(seen1).div(v.div(seen2).sqrt().add(rough(cfg.Eps)))
		param := params[i].mul(one.sub(rate.mul(rough(cfg.WeightDecay)))).sub(gain.mul(m))
		// 1−β is rounded to float32, which a β near 0 feels as a share of the old moment.
		moment := max(cfg.Beta1, 0.01)*ms[i].abs() + (1-cfg.Beta1)*grad.abs()
		want := []expectation{near(param, params[i].abs()+gain.abs()*moment), near(m, moment), relative(v)}

		// The step is open where the state cannot hold the moments, or float32 their ratio or the step itself.
		flushed := v.abs() < 2*floor && math.Sqrt(2*floor/seen2.abs()) > 1e-7*cfg.Eps || m.abs() < 2*floor && moment > 0
		ratio := m.abs() / (math.Sqrt(v.abs()) + cfg.Eps*math.Sqrt(seen2.abs()))
		if flushed || max(v.abs(), ratio, gain.mul(m).abs()) > math.MaxFloat32/2 {
			want[0] = unspecified
		}
		inputs := []float64{params[i].float(), grad.float(), ms[i].float(), vs[i].float()}
		if hasInf(inputs) || hasNaN(inputs[2:]) && cfg.Beta1*cfg.Beta2 == 0 {
			fill(want, unspecified)
		}
		for o := range out {
			out[o] = append(out[o], want[o])
		}
	}
	return out
}
