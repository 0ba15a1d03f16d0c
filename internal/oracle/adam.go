package oracle

import "math"

// Adam holds the settings of AdamW.
type Adam struct{ LearningRate, Beta1, Beta2, Eps, WeightDecay float64 }

// AdamStep gives the parameters and both moments after one step of AdamW.
func (a Arithmetic) AdamStep(oldParams, grads, oldM, oldV []float64, step int, cfg Adam) [][]Expectation {
	rate, beta1, beta2 := a.number(cfg.LearningRate), a.number(cfg.Beta1), a.number(cfg.Beta2)
	seen1, seen2 := a.seen(cfg.Beta1, step), a.seen(cfg.Beta2, step)
	params, ms, vs := a.numbers(oldParams), a.numbers(oldM), a.numbers(oldV)
	out := make([][]Expectation, 3)
	for i, grad := range a.numbers(grads) {
		m, v := ms[i].lerp(grad, beta1), vs[i].lerp(grad.mul(grad), beta2)
		gain := rate.div(seen1).div(v.div(seen2).sqrt().add(rough(cfg.Eps)))
		param := params[i].mul(one.sub(rate.mul(rough(cfg.WeightDecay)))).sub(gain.mul(m))
		// 1−β is rounded to float32, which a β near 0 feels as a share of the old moment.
		moment := max(cfg.Beta1, 0.01)*ms[i].abs() + (1-cfg.Beta1)*grad.abs()
		want := []Expectation{near(param, params[i].abs()+gain.abs()*moment), near(m, moment), relative(v)}

		// The step is open where the state cannot hold the moments, or float32 their ratio or the step itself.
		flushed := v.abs() < 2*Floor && math.Sqrt(2*Floor/seen2.abs()) > 1e-7*cfg.Eps || m.abs() < 2*Floor && moment > 0
		ratio := m.abs() / (math.Sqrt(v.abs()) + cfg.Eps*math.Sqrt(seen2.abs()))
		if flushed || max(v.abs(), ratio, gain.mul(m).abs()) > math.MaxFloat32/2 {
			want[0] = Unspecified
		}
		inputs := []float64{params[i].float(), grad.float(), ms[i].float(), vs[i].float()}
		if hasInf(inputs) || hasNaN(inputs[2:]) && cfg.Beta1*cfg.Beta2 == 0 {
			fill(want, Unspecified)
		}
		for o := range out {
			out[o] = append(out[o], want[o])
		}
	}
	return out
}
