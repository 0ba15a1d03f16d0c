package main

import (
	"math"
	"slices"
)

func (p *problem) temperature() float64 {
	other := anyOf(p, p.magnitude(-5, 5), p.magnitude(-160, 160))
	return choose(p, other, 1, 0.07, 1, 3, 0, inf, 1e-3, 1e-40, 1e38, 1e-320, 1e300, 100)
}

// dropSome writes −Inf over scores, as an additive mask does: scattered, or in one long run.
func (p *problem) dropSome(scores []float32) {
	switch p.random.IntN(8) {
	case 0:
		fill(scores[:p.random.IntN(len(scores)+1)], float32(-inf))
	case 1:
		for range len(scores) / 3 {
			scores[p.random.IntN(len(scores))] = float32(-inf)
		}
	}
}

func drawTemperature(p *problem) {
	p.coefficient = p.temperature()
	p.dropSome(p.x)
}

func drawScores(p *problem) {
	p.coefficient, p.side = p.temperature(), p.drawBeside(p.count*p.length)
	p.dropSome(p.side)
	p.skipSome(-inf)
}

// faint keeps a weight that underflows above zero, so that it still carries a NaN or an infinity.
const faint = 1e-200

// softmax gives 0 to −Inf, and NaN to every other score if one is NaN.
func (p *problem) softmax(scores []float64, temperature float64) []number {
	weights := make([]number, len(scores))
	if len(scores) == 0 {
		return weights
	}
	top := slices.Max(scores)
	for j, s := range scores {
		switch {
		case s == -inf:
		case math.IsNaN(top):
			weights[j] = rough(nan)
		case s == top:
			weights[j] = p.number(1)
		case top != inf && temperature > 0:
			weights[j] = p.number(s).sub(rough(top)).div(rough(temperature)).exp().add(rough(faint))
		}
	}
	total := sum(weights)
	for j, s := range scores {
		if s != -inf {
			weights[j] = weights[j].div(total)
		}
	}
	return weights
}

func largestFinite(x []float64) (top float64) {
	for _, v := range x {
		if finite(v) {
			top = max(top, math.Abs(v))
		}
	}
	return top
}

// blend expects Σwx for weights that sum to 1, within a bound on the scale of the largest value.
func (l lane) blend(weights []number) expectation {
	total := zero
	for j, x := range l.x {
		if weights[j].abs() != 0 {
			total = total.add(weights[j].mul(rough(x)))
		}
	}
	return near(total, largestFinite(l.x))
}

func expectSoftmaxPool(p *problem) expectations {
	var out []expectation
	for item := range p.count {
		at := p.keptUnless(item, -inf)
		weights := p.softmax(p.sideAt(item, at), p.coefficient)
		for channel := range p.dim {
			out = append(out, p.lane(item, channel, at).blend(weights))
		}
	}
	return expectations{out}
}

func softmaxMean(l lane) expectation {
	l.x = slices.DeleteFunc(l.x, func(x float64) bool { return x == -inf })
	return l.blend(l.softmax(l.x, l.coefficient))
}

func softArgmax(l lane) expectation {
	total := zero
	for j, weight := range l.softmax(l.x, l.coefficient) {
		total = total.add(weight.mul(rough(float64(l.at[j]))))
	}
	return near(total, float64(l.length))
}

// weightsAt expects weights at some of n positions, on the scale of the largest, and 0 elsewhere.
func weightsAt(n int, at []int, weights []number) []expectation {
	out, top := make([]expectation, n), 0.0
	for _, weight := range weights {
		top = max(top, weight.abs())
	}
	for j, i := range at {
		out[i] = near(weights[j], top)
	}
	return out
}

func expectSoftmax(p *problem) expectations {
	out := make([]expectation, len(p.x))
	for item := range p.count {
		at := p.kept(item)
		for channel := range p.dim {
			weights := p.softmax(p.lane(item, channel, at).x, p.coefficient)
			for i, e := range weightsAt(p.length, at, weights) {
				out[(item*p.length+i)*p.dim+channel] = e
			}
		}
	}
	return expectations{out}
}
