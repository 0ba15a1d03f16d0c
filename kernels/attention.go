package kernels

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/scratch"
)

// Attention pools by additive attention, in which a small network gives each position x its score:
//
//	score = v·tanh(Wx + bias)
//
// It is safe for concurrent use, and never stores a batch's hidden layer.
//
// Wx is summed in float32, so a score's error grows with the size of v·Wx and as the root of Dim. Measured on Gaussian data
// with hidden values and scores of about unit size, it is at most 3e-7 at Dim 64, 8e-7 at 384 and 2.1e-6 at 4,096.
// tanh is within 1.9e-7 of its value, near 0 too. A position at which float32 overflows is computed in float64.
type Attention struct {
	dim, strips int
	packed      []float32 // as loop.Attention describes
	plain       *generic.Attention[float32]
}

// NewAttention copies and packs the network's parameters. w is len(v)×dim, as a torch Linear stores it,
// and bias has len(v) values or is nil. Batches must then have that Dim.
func NewAttention(w, bias, v []float32) *Attention {
	dim := check.NewAttention("kernels.NewAttention", w, bias, v)
	const width = loop.AttentionStrip
	strips := (len(v) + width - 1) / width
	packed := make([]float32, strips*(dim+2)*width)
	for unit := range v {
		column := packed[unit/width*(dim+2)*width+unit%width:]
		if bias != nil {
			column[0] = bias[unit]
		}
		for channel, weight := range w[unit*dim:][:dim] {
			column[(1+channel)*width] = weight
		}
		column[(1+dim)*width] = v[unit]
	}
	return &Attention{dim, strips, packed, generic.NewAttention(w, bias, v)}
}

// Scores writes each position's score, Count×Len. A masked position is not computed, and gets −Inf.
func (a *Attention) Scores(dst []float32, b Batch) []float32 {
	dst = check.AttentionScores("kernels.Attention.Scores", dst, viewOf(&b), a.dim)
	path := isa.Current()
	a.scores(path, a.threads(path, &b), dst, &b)
	return dst
}

// Pool writes Σ softmax(scores)·x, Count×Dim: [SoftmaxPool] of [Attention.Scores] at temperature 1.
// Unless weights is nil it receives the softmax, Count×Len, with 0 at masked positions.
// An item that keeps nothing gives zeros. A NaN in a kept position makes NaN of its whole item.
//
// An error of ε in the scores adds up to 2ε × the largest kept |x| to the bound of SoftmaxPool.
func (a *Attention) Pool(dst, weights []float32, b Batch) []float32 {
	dst = check.AttentionPool("kernels.Attention.Pool", dst, weights, viewOf(&b), a.dim)
	if b.Count*b.Len == 0 {
		clear(dst)
		return dst
	}
	path := isa.Current()
	threads := a.threads(path, &b)
	if threads > 1 && b.Count >= parallel.SharesPerThread*threads {
		dst, b := dst, b // only these copies escape
		parallel.Do(threads, b.Count, func(lo, hi int) { a.pool(path, 1, dst, weights, &b, lo, hi) })
	} else {
		a.pool(path, threads, dst, weights, &b, 0, b.Count)
	}
	return dst
}

func (a *Attention) threads(path isa.Path, b *Batch) int {
	const productCost, tanhCost parallel.Cost = 170, 2000 // for one strip
	each := parallel.Cost(a.strips) * (parallel.Cost(a.dim)*productCost + tanhCost)
	if !path.SIMD() {
		each *= 20
	}
	return parallel.Threads(b.Count*b.Len, each)
}

// pool is Pool of items lo to hi. It takes a few at a time, so that they are still in cache once they have their scores.
func (a *Attention) pool(path isa.Path, threads int, dst, weights []float32, b *Batch, lo, hi int) {
	group := max(1, 2*attentionGroup/b.Len)
	if threads > 1 {
		group = hi - lo // these are few
	}
	buffer := scratch.Float32.Get(min(group, hi-lo) * b.Len)
	defer scratch.Float32.Put(buffer)
	for first := lo; first < hi; first += group {
		some := items(b, first, min(group, hi-first))
		scores := buffer.Values[:some.Count*b.Len]
		a.scores(path, threads, scores, &some)
		SoftmaxPool(dst[first*b.Dim:][:some.Count*b.Dim], some, scores, 1)
		if weights != nil {
			Softmax(weights[first*b.Len:][:len(scores)], Rows(scores, b.Len), 1)
		}
	}
}

// scores is Scores without the checks.
func (a *Attention) scores(path isa.Path, threads int, dst []float32, b *Batch) {
	if threads > 1 {
		b := *b // only this copy escapes
		parallel.Do(threads, len(dst), func(lo, hi int) { a.scoreRange(path, dst, &b, lo, hi) })
	} else if len(dst) > 0 {
		a.scoreRange(path, dst, b, 0, len(dst))
	}
}

// attentionGroup is how many positions go through one block of the weights before the next block is read.
const attentionGroup = 32 * loop.AttentionTile

// scoreRange scores positions lo to hi, counted through the whole batch. Tiles take kept ones from any items.
func (a *Attention) scoreRange(path isa.Path, dst []float32, b *Batch, lo, hi int) {
	var room [attentionGroup]int
	kept := room[:0]
	for item := lo / b.Len; item*b.Len < hi; item++ {
		start, keeps := item*b.Len, mask.ItemOf(b.Mask, item, b.Len)
		for at := max(lo, start); at < min(hi, start+b.Len); at++ {
			if !keeps.Keeps(at - start) {
				dst[at] = float32(math.Inf(-1))
			} else if kept = append(kept, at); len(kept) == len(room) {
				a.scorePositions(path, dst, b.Data, kept)
				kept = room[:0]
			}
		}
	}
	a.scorePositions(path, dst, b.Data, kept)
}

// scorePositions scores at most attentionGroup positions.
func (a *Attention) scorePositions(path isa.Path, dst, data []float32, positions []int) {
	var sums [attentionGroup]float64
	vectorised := path.SIMD() && len(data) > 0 && len(positions) > 0
	if vectorised {
		a.addScores(path, sums[:len(positions)], data, positions)
	}
	for i, at := range positions {
		if vectorised && math.Abs(sums[i]) <= math.MaxFloat32 {
			dst[at] = float32(sums[i])
		} else { // float64 has room for what overflowed
			a.plain.Scores(dst[at:at+1], Batch{Data: data[at*a.dim:][:a.dim], Count: 1, Len: 1, Dim: a.dim})
		}
	}
}

// addScores adds to sums the part of the scores that each block of hidden units gives.
func (a *Attention) addScores(path isa.Path, sums []float64, data []float32, positions []int) {
	const (
		tile, pass  = loop.AttentionTile, loop.AttentionPass
		cached      = 1 << 15 // weights that stay in the L2 cache of any CPU
		perCall     = 1 << 19 // weights that one call of the assembly reads, over all its tiles
		mostInBlock = 16      // strips, whose terms are added in float32
	)
	var (
		offsets [attentionGroup]int
		scores  [attentionGroup]float32
	)
	tiles := (len(positions) + tile - 1) / tile
	for i := range tiles * tile {
		offsets[i] = positions[min(i, len(positions)-1)] * a.dim // the last position fills its tile
	}
	stripSize := (a.dim + 2) * loop.AttentionStrip
	block := min(max(cached/stripSize/pass, 1)*pass, mostInBlock)
	tilesPerCall := max(perCall/(block*stripSize), 1)
	args := loop.Attention{X: &data[0], Dim: a.dim}
	for strip := 0; strip < a.strips; strip += block {
		args.Packed, args.Strips = &a.packed[strip*stripSize], min(block, a.strips-strip)
		for t := 0; t < tiles; t += tilesPerCall {
			args.Offsets, args.Scores, args.Tiles = &offsets[t*tile], &scores[t*tile], min(tilesPerCall, tiles-t)
			wavg.Attention(path, &args)
		}
		for i := range sums {
			sums[i] += float64(scores[i])
		}
	}
}
