package generic

import (
	"math"

	"github.com/wavg/wavg/internal/mask"
)

// sequence is one item of a batch.
type sequence[F Float] struct {
	data        []F
	length, dim int
	keeps       mask.Item
	weights     []F // nil for none; a position of weight 0 is skipped
}

func (b *Batch[F]) sequence(item int) sequence[F] {
	return sequence[F]{data: part(b.Data, item, b.Len*b.Dim), length: b.Len, dim: b.Dim, keeps: b.keeps(item)}
}

// part is the i-th run of size values, or nil for an optional slice that is nil.
func part[F Float](s []F, i, size int) []F {
	if s == nil {
		return nil
	}
	return s[i*size:][:size]
}

// outputs counts the items that have something to write.
func (b *Batch[F]) outputs() int {
	if b.Dim == 0 {
		return 0
	}
	return b.Count
}

func (s *sequence[F]) row(i int) []F { return s.data[i*s.dim:][:s.dim] }

// keptRow is nil for a masked position.
func (s *sequence[F]) keptRow(i int) []F {
	if !s.keeps.Keeps(i) {
		return nil
	}
	return s.row(i)
}

// stripWidth float32 fill a cache line.
const stripWidth = 16

// strip is a few adjacent channels of a sequence. Kernels that need several passes make them strip by strip,
// which reads whole cache lines and keeps the state of each channel on the stack.
type strip[F Float] struct {
	sequence[F]
	first, width int
	out          int // where the strip's results start in a Count×Dim output
}

// strips visits all the strips of a batch.
func (b *Batch[F]) strips(weights []F) func(yield func(strip[F]) bool) {
	return func(yield func(strip[F]) bool) {
		for item := range b.outputs() {
			s := b.sequence(item)
			s.weights = part(weights, item, b.Len)
			for first := 0; first < b.Dim; first += stripWidth {
				if !yield(strip[F]{s, first, min(stripWidth, b.Dim-first), item*b.Dim + first}) {
					return
				}
			}
		}
	}
}

// at is the strip's part of position i.
func (s *strip[F]) at(i int) []F { return s.data[i*s.dim+s.first:][:s.width] }

// blocks visits the positions that the mask keeps, in runs short enough for a plain sum.
func (s *sequence[F]) blocks(yield func(lo, hi int) bool) {
	const blockLen = 16
	for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
		for ; lo < hi; lo += blockLen {
			if !yield(lo, min(lo+blockLen, hi)) {
				return
			}
		}
	}
}

// span is the least and the greatest of some values. Both are NaN if one value is.
type span struct{ lo, hi float64 }

func (s span) empty() bool { return s.lo > s.hi }

// spans finds the span of each channel.
func (s *strip[F]) spans() (spans [stripWidth]span) {
	for c := range s.width {
		spans[c] = span{math.Inf(1), math.Inf(-1)}
	}
	for lo, hi := s.keeps.Run(0); lo < hi; lo, hi = s.keeps.Run(hi) {
		for i := lo; i < hi; i++ {
			if s.weights != nil && s.weights[i] == 0 {
				continue
			}
			for c, v := range s.at(i) {
				if x, sp := float64(v), &spans[c]; !(sp.lo < x && x < sp.hi) {
					sp.lo, sp.hi = min(sp.lo, x), max(sp.hi, x)
				}
			}
		}
	}
	return spans
}

// sums adds up, for each channel c, the two terms that its value x at position i gives.
func (s *strip[F]) sums(terms func(c, i int, x float64) (a, b float64)) (sums [stripWidth]struct{ a, b tally }) {
	var block [stripWidth]struct{ a, b float64 }
	for lo, hi := range s.blocks {
		for i := lo; i < hi; i++ {
			if s.weights != nil && s.weights[i] == 0 {
				continue
			}
			for c, x := range s.at(i) {
				a, b := terms(c, i, float64(x))
				block[c].a += a
				block[c].b += b
			}
		}
		for c := range s.width {
			sums[c].a.add(block[c].a)
			sums[c].b.add(block[c].b)
			block[c].a, block[c].b = 0, 0
		}
	}
	return sums
}

// means sets dst to the mean of each channel under weights of its own, of which the largest is 1, and returns their sums.
func (s *strip[F]) means(dst []F, weigh func(c, i int, x float64) (weight float64, kept bool)) (totals [stripWidth]float64) {
	sums := s.sums(func(c, i int, x float64) (a, b float64) {
		if w, kept := weigh(c, i, x); kept {
			return float64(w * x), w
		}
		return 0, 0
	})
	for c := range s.width {
		totals[c] = sums[c].b.value()
		mean, ok := quotient(sums[c].a.value(), totals[c])
		if totals[c] == 0 {
			mean = 0
		} else if !ok {
			mean = exactColumn(s.first+c, s.length, byWeights, func(i int) ([]F, float64) {
				if row := s.keptRow(i); row != nil {
					if w, kept := weigh(c, i, float64(row[s.first+c])); kept {
						return row, w
					}
				}
				return nil, 0
			})
		}
		dst[s.out+c] = F(mean)
	}
	return totals
}
