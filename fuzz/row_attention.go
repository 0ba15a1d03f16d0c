package main

import (
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

func drawAttention(p *problem) {
	hidden := choose(p, 1+p.random.IntN(100), 5, 16, 1, 33, 64, 130)
	hidden = min(hidden, 1+(1<<19)/(len(p.x)+p.count*p.length*16+1))
	p.Big = p.Big && hidden*len(p.x) < 2000
	w := p.draw(centred, hidden*p.dim)
	for i := range w {
		w[i] = p.round(w[i] / float64(1+p.dim/8))
	}
	p.tensors = [][]float64{w, anyOf(p, nil, p.draw(centred, hidden)), p.draw(centred, hidden)}
}

type attention[F generic.Float] interface {
	Scores(dst []F, b generic.Batch[F]) []F
	Pool(dst, weights []F, b generic.Batch[F]) []F
	Backward(grads generic.AttentionGradients[F], b generic.Batch[F], dy []F)
	Set(w, bias, v []F)
}

func (c *call[F]) attention() attention[F] { return c.newAttention(c.attentionParameters()) }

func (c *call[F]) newAttention(w, bias, v []float64) attention[F] {
	ofKernels := kernels.NewAttention(convert[float32](w), convert[float32](bias), convert[float32](v))
	return either[F, attention[F]](c, ofKernels, generic.NewAttention(convert[F](w), convert[F](bias), convert[F](v)))
}

func (p *problem) attentionParameters() (w, bias, v []float64) {
	return p.tensors[0], p.tensors[1], p.tensors[2]
}

func expectAttentionScores(p *problem) expectations {
	w, bias, v := p.attentionParameters()
	out := make([]expectation, p.count*p.length)
	for i := range out {
		out[i] = oracle.Exactly(-inf)
		if p.keeps(0, i) {
			out[i] = p.AttentionScore(p.position(i), w, bias, v)
		}
	}
	return expectations{out}
}

func expectAttentionPool(p *problem) expectations {
	w, bias, v := p.attentionParameters()
	return p.eachItem(func(rows [][]float64, dim int) (pooled, weights []expectation) {
		return p.AttentionPool(rows, dim, w, bias, v)
	})
}
