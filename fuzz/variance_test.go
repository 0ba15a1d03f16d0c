package main

import (
	"math"
	"slices"
)

func drawVariances(p *problem) {
	p.side = p.drawBeside(anyOf(p, len(p.x), p.count*p.length))
	if !p.oneIn(8) {
		dropSigns(p.side)
	}
	p.skipSome(inf)
}

// precisions gives the weights σ⁻²/Σσ⁻² and the variance 1/Σσ⁻².
func precisions(variances []number) (weights []number, combined number) {
	anyZero := slices.ContainsFunc(variances, func(v number) bool { return v.float() == 0 })
	weights = make([]number, len(variances))
	for j, v := range variances {
		switch {
		case !(v.float() >= 0):
			weights[j] = rough(nan)
		case v.float() == 0:
			weights[j] = one
		case !anyZero:
			weights[j] = one.div(v)
		}
	}
	total := sum(weights)
	for j := range weights {
		weights[j] = weights[j].div(total)
	}
	if anyZero && total.finite() {
		return weights, zero
	}
	return weights, one.div(total)
}

func expectInverseVarianceMean(p *problem) expectations {
	var means, combined []expectation
	for item := range p.count {
		for channel := range p.dim {
			var at []int
			var variances []number
			for _, i := range p.kept(item) {
				index := item*p.length + i
				if len(p.side) == len(p.x) {
					index = index*p.dim + channel
				}
				if v := float64(p.side[index]); v != inf {
					at, variances = append(at, i), append(variances, p.number(v))
				}
			}
			weights, variance := precisions(variances)
			total, magnitude := zero, 0.0
			for j, x := range p.lane(item, channel, at).x {
				if weights[j].abs() != 0 {
					total = total.add(weights[j].mul(rough(x)))
					magnitude += weights[j].abs() * math.Abs(x)
				}
			}
			means, combined = append(means, near(total, magnitude)), append(combined, relative(variance))
		}
	}
	return p.withSecond(means, combined)
}

// eachItem makes the reference of a kernel that derives weights from the item's own vectors.
// The bound grows by the condition that weigh returns, and is void where that is infinite.
func (p *problem) eachItem(weigh func(rows [][]number) (weights []number, condition float64)) expectations {
	var pooled, allWeights []expectation
	for item := range p.count {
		at := p.kept(item)
		rows := make([][]number, len(at))
		for j, i := range at {
			rows[j] = p.numbers(part(p.x, item*p.length+i, p.count*p.length))
		}
		weights, condition := weigh(rows)
		out, top := weightsAt(p.length, at, weights), 0.0
		for channel := range p.dim {
			l := p.lane(item, channel, at)
			out, top = append(out, l.blend(weights)), max(top, largestFinite(l.x))
		}
		for i := range out {
			if out[i].scale = condition; i >= p.length {
				out[i].scale *= top
			}
			if condition == inf {
				out[i] = unspecified
			}
		}
		allWeights, pooled = append(allWeights, out[:p.length]...), append(pooled, out[p.length:]...)
	}
	return p.withSecond(pooled, allWeights)
}

func expectInverseVariancePool(p *problem) expectations {
	return p.eachItem(func(rows [][]number) ([]number, float64) {
		variances := make([]number, len(rows))
		for j, row := range rows {
			mean := sum(row).div(rough(float64(p.dim)))
			for c := range row {
				row[c] = row[c].sub(mean)
			}
			variances[j] = dot(row, row).div(rough(float64(p.dim - 1)))
		}
		weights, _ := precisions(variances)
		return weights, 1
	})
}
