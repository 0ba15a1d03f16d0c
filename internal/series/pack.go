// Package series holds what the series kernels of both public packages share: missing steps and starting a smoother.
package series

import (
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// Packed is an item without its missing steps. A kernel maps X to Dst, which may be the same slice, and then calls Unpack.
type Packed[F check.Float] struct {
	Dst, X []F
	Steps  int

	whole      []F // the item's output
	keeps      mask.Item
	dim        int
	first, end int // the kept steps lie in [first, end)
}

// Pack gathers the kept steps of one item. Where they are not next to each other already, it gathers them in dst.
// The steps before the first kept one get their output at once: previous, or zeros if that is nil.
func (p *Packed[F]) Pack(dst []F, b *check.Batch[F], item int, previous []float64) {
	dim, size := b.Dim, b.Len*b.Dim
	dst, x := dst[item*size:][:size], b.Data[item*size:][:size]
	p.whole, p.dim = dst, dim
	if mask.KeepsAll(b.Mask) {
		p.Dst, p.X, p.Steps, p.first, p.end = dst, x, b.Len, 0, b.Len
		return
	}
	p.keeps = mask.ItemOf(b.Mask, item, b.Len)
	p.first, p.end = p.keeps.Run(0)
	if p.first == p.end {
		p.first, p.end = b.Len, b.Len
	}
	lead(dst[:p.first*dim], previous)
	p.Dst, p.X, p.Steps = dst[p.first*dim:p.end*dim], x[p.first*dim:p.end*dim], p.end-p.first
	if lo, hi := p.keeps.Run(p.end); lo < hi {
		p.end = p.keeps.Last() + 1
		p.Steps = mask.Compress(&p.keeps, dst, x, dim, p.first, p.end)
		p.Dst = dst[p.first*dim:][:p.Steps*dim]
		p.X = p.Dst
	}
}

func lead[F check.Float](dst []F, previous []float64) {
	if len(dst) == 0 || previous == nil {
		clear(dst)
		return
	}
	for c, v := range previous {
		dst[c] = F(v)
	}
	Repeat(dst, len(previous))
}

// Repeat fills s with its first n values.
func Repeat[F check.Float](s []F, n int) {
	if n == 1 {
		head, v := s[:min(len(s), 32)], s[0]
		for i := range head {
			head[i] = v
		}
		n = len(head)
	}
	for n < len(s) {
		n += copy(s[n:], s[:n])
	}
}

// Unpack moves each output to its step, and repeats it over the missing steps that follow.
func (p *Packed[F]) Unpack() {
	if len(p.Dst) < len(p.whole) && len(p.Dst) > 0 {
		p.spread()
	}
}

func (p *Packed[F]) spread() {
	if p.Steps < p.end-p.first {
		mask.Expand(&p.keeps, p.whole, p.dim, p.first, p.end, p.Steps)
	}
	Repeat(p.whole[(p.end-1)*p.dim:], p.dim)
}
