package query

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/engine/weights"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	// blockValues is the size of a block that stays in the second cache of any CPU.
	blockValues = 1 << 16
	// The most channels and heads that one call of a loop takes. A lane of a score then has few enough terms for float32.
	callChannels, callHeads = 1024, 12
)

// A partial is the pooling of some positions before its division. A head's weights are exp((score − top)/temperature).
type partial struct {
	tops   []float32
	totals []float64 // Σw for each head
	sums   []float64 // Σw·x, Heads×Dim
	empty  bool      // no position is kept, and sums holds nothing
}

// start empties p.
func (p *partial) start(heads, dim int) {
	p.tops, p.totals, p.sums, p.empty = scratch.Sized(p.tops, heads), scratch.Sized(p.totals, heads), scratch.Sized(p.sums, heads*dim), true
	for head := range heads {
		p.tops[head], p.totals[head] = weights.NoTop, 0
	}
}

// raise makes top the top score of a head if it is higher, and returns the factor by which its earlier weights shrink.
func (p *partial) raise(head int, top float32, temperature float64) (keep float64) {
	keep = 1
	if top > p.tops[head] && p.totals[head] != 0 {
		keep = portable.Exp((float64(p.tops[head]) - float64(top)) / temperature)
	}
	p.tops[head], p.totals[head] = max(top, p.tops[head]), p.totals[head]*keep
	return keep
}

// merge adds another partial to p, whose sums must not be left over from an earlier use.
func (p *partial) merge(other *partial, temperature float64) {
	dim := len(p.sums) / len(p.tops)
	for head := 0; head < len(p.tops) && !other.empty; head++ {
		keep := p.raise(head, other.tops[head], temperature)
		take := other.raise(head, p.tops[head], temperature)
		p.totals[head] += other.totals[head]
		sums := p.sums[head*dim:][:dim]
		for i, sum := range other.sums[head*dim:][:dim] {
			sums[i] = float64(sums[i]*keep) + float64(sum*take)
		}
	}
}

func (p *partial) finish(results []float32) {
	dim := len(p.sums) / len(p.tops)
	for head, total := range p.totals {
		scale := 1 / total
		for i := head * dim; i < (head+1)*dim; i++ {
			results[i] = float32(p.sums[i] * scale)
		}
	}
}

// blockRoom is the memory that a block goes through.
type blockRoom struct {
	reader    read.Reader[float32, float32]
	scores    [callHeads * loop.QueryBlock]float32
	sums      []float32 // callHeads×Dim
	positions [loop.QueryBlock]int
}

// fold makes p the partial of positions lo to hi. With results that are not nil, position hi−1 must be kept.
// The last block then goes straight into them instead of p, and fold reports whether any is not finite.
func (c *call) fold(p *partial, room *blockRoom, b *view.Batch[float32], lo, hi int, log scoreLog, results []float32) (rare bool) {
	p.start(c.heads, c.dim)
	room.sums = scratch.Sized(room.sums, min(c.heads, callHeads)*c.dim)
	for size := min(max(blockValues/c.dim&^3, 4), loop.QueryBlock); lo < hi; lo += size {
		end := min(lo+size, hi)
		block := room.reader.Read(c.path, b, lo, end, 0, c.dim)
		if block.Len == 0 {
			continue
		}
		for first := 0; first < c.heads; first += callHeads {
			heads := min(callHeads, c.heads-first)
			var keeps [callHeads]float64
			c.score(room, block, first, heads)
			for i := range heads {
				head, scores := first+i, room.scores[i*loop.QueryBlock:][:block.Len]
				if log.scores != nil {
					room.log(log.of(head)[lo-log.first:], scores, lo, end)
				}
				keeps[i] = p.raise(head, weights.Top(c.path, scores, p.tops[head]), c.temperature)
				p.totals[head] += weights.Softmax(c.path, scores, scores, p.tops[head], c.temperature)
			}
			c.sum(room, block, heads)
			for i, keep := range keeps[:heads] {
				var out []float32
				if results != nil && end == hi {
					out = results[(first+i)*c.dim:]
				}
				rare = c.carry(p, first+i, keep, room.sums[i*c.dim:], out) || rare
			}
		}
		p.empty = false
	}
	return rare
}

// product is the argument of QueryScores and of QuerySums, for the channels from one on. vectors has Dim values for each head.
func (c *call) product(room *blockRoom, block read.Block[float32], vectors []float32, heads, channel int) loop.QueryProduct {
	return loop.QueryProduct{
		X: &block.X[channel], Len: block.Len, Stride: block.Stride, Channels: min(callChannels, c.dim-channel),
		Heads: heads, Scores: &room.scores[0], Vectors: &vectors[channel], HeadStride: c.dim,
	}
}

// score sets the room's scores for so many heads from first on.
func (c *call) score(room *blockRoom, block read.Block[float32], first, heads int) {
	clear(room.scores[:heads*loop.QueryBlock])
	for channel := 0; channel < c.dim; channel += callChannels {
		args := c.product(room, block, c.queries[first*c.dim:], heads, channel)
		wavg.On(c.path).QueryScores(&args)
	}
}

// sum sets the room's sums, by the weights that have replaced its scores.
func (c *call) sum(room *blockRoom, block read.Block[float32], heads int) {
	for channel := 0; channel < c.dim; channel += callChannels {
		args := c.product(room, block, room.sums, heads, channel)
		args.Ahead = block.Len * block.Stride
		wavg.On(c.path).QuerySums(&args)
	}
}

// carry adds a block's sums to keep times those of a head. With results that are not nil, it divides that by the head's total
// and writes it there, and reports whether any is not finite.
func (c *call) carry(p *partial, head int, keep float64, block, results []float32) (rare bool) {
	args := loop.QueryMerge{Keep: keep, First: p.empty}
	for channel := 0; channel < c.dim; channel += callChannels {
		args.Sums, args.Block, args.Channels = &p.sums[head*c.dim+channel], &block[channel], min(callChannels, c.dim-channel)
		if results != nil {
			args.Results, args.Scale = &results[channel], 1/p.totals[head]
		}
		wavg.On(c.path).QueryMerge(&args)
	}
	return args.Rare
}

// log copies the scores of the last block, which is the kept ones of positions lo to hi, to their places in dst.
func (room *blockRoom) log(dst, scores []float32, lo, hi int) {
	kept, holes := room.reader.Kept()
	if !holes {
		copy(dst, scores)
		return
	}
	for i, position := range kept.List(room.positions[:], lo, hi) {
		dst[position-lo] = scores[i]
	}
}
