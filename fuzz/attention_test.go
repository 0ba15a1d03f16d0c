package main

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

func drawAttention(p *problem) {
	hidden := choose(p, 1+p.random.IntN(100), 5, 16, 1, 33, 64, 130)
	hidden = min(hidden, 1+(1<<19)/(len(p.x)+p.count*p.length*16+1))
	p.inBig = p.inBig && hidden*len(p.x) < 2000
	w := p.draw(centred, hidden*p.dim)
	for i := range w {
		w[i] /= float32(1 + p.dim/8)
	}
	p.tensors = [][]float32{w, anyOf(p, nil, p.draw(centred, hidden)), p.draw(centred, hidden)}
}

type attention[F generic.Float] interface {
	Scores(dst []F, b generic.Batch[F]) []F
	Pool(dst, weights []F, b generic.Batch[F]) []F
}

func (c *call[F]) attention() attention[F] {
	w, bias, v := c.tensors[0], c.tensors[1], c.tensors[2]
	return either[F, attention[F]](c, kernels.NewAttention(w, bias, v), generic.NewAttention(convert[F](w), convert[F](bias), convert[F](v)))
}

// score is v·tanh(Wx + bias). Its scale is Σ|v|·max(1, Σ|wx| + |bias|) over the units that are not saturated.
func (p *problem) score(x []number) expectation {
	w, bias, v := p.tensors[0], p.tensors[1], p.tensors[2]
	total, scale := zero, 0.0
	for h := range v {
		input, magnitude := zero, 0.0
		if bias != nil {
			input, magnitude = rough(float64(bias[h])), math.Abs(float64(bias[h]))
		}
		for c, weight := range part(w, h, len(v)) {
			term := x[c].mul(rough(float64(weight)))
			input, magnitude = input.add(term), magnitude+term.abs()
		}
		if magnitude == inf {
			return unspecified
		}
		total = total.add(input.tanh().mul(rough(float64(v[h]))))
		if input.abs() > 10+modelled*magnitude {
			magnitude = 0
		}
		scale += math.Abs(float64(v[h])) * max(1, magnitude)
	}
	return near(total, scale)
}

func expectAttentionScores(p *problem) expectations {
	out := make([]expectation, p.count*p.length)
	for i := range out {
		out[i] = exactly(-inf)
		if p.keeps(0, i) {
			out[i] = p.score(p.numbers(part(p.x, i, len(out))))
		}
	}
	return expectations{out}
}

func expectAttentionPool(p *problem) expectations {
	return p.eachItem(func(rows [][]number) ([]number, float64) {
		scores, condition := make([]float64, len(rows)), 1.0
		for j, row := range rows {
			score := p.score(row)
			scores[j] = score.want
			if score.distance != nil {
				condition = inf
			} else if score.scale > condition {
				condition = score.scale
			}
		}
		return p.softmax(scores, 1), condition
	})
}
