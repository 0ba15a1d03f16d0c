package generic

import "math"

// A column is the sum of one channel: a plain sum of its last few blocks, and a tally of those before.
type column struct {
	recent  float64
	earlier tally
}

// A summand says which term a value x gives: x, w·x or max(x, floor)^power.
type summand[W Float] struct {
	weights []W  // nil for none. +0 skips a position; −0, a weight that has underflowed, keeps its NaNs and infinities.
	power   uint // from 2 up, or 0 for none
	floor   float64
}

// Channels are added up this many at a time, in room on the stack that suits few of them or many.
const fewColumns, manyColumns = 16, 256

// columnSums calls deliver with the sum of each channel's terms over the kept positions.
// It has finished reading a channel by then. Nothing guards the sums against overflow or underflow.
func columnSums[F, W Float](s *sequence[F], t summand[W], deliver func(c int, sum float64)) {
	var few [fewColumns]column
	room := few[:]
	if s.dim > fewColumns {
		room = make([]column, manyColumns)
	}
	// Four positions of very few channels count as one of four times as many.
	pack := 1
	if s.dim < 4 && t.weights == nil && s.length >= 8 {
		pack = 4
	}
	const blocksPerTally = 16
	blockLen := 32 * pack
	for first := 0; first < s.dim; first += len(room) {
		width, blocks := min(len(room), s.dim-first), 0
		sums := room[:pack*width]
		clear(sums)
		for lo, end := s.keeps.Run(0); lo < end; lo, end = s.keeps.Run(end) {
			for lo < end {
				if blocks++; blocks%blocksPerTally == 0 {
					settle(sums)
				}
				n, together := min(end-lo, blockLen), 1
				if n >= pack {
					n, together = n&-pack, pack
				}
				addTerms(sums[:together*width], s.data[lo*s.dim+first:(lo+n)*s.dim], together*s.dim, &t, lo)
				lo += n
			}
		}
		for c := range width {
			sum := 0.0
			for i := c; i < len(sums); i += width {
				sum += sums[i].earlier.value() + sums[i].recent
			}
			deliver(first+c, sum)
		}
	}
}

func settle(sums []column) {
	for c := range sums {
		sum := &sums[c]
		sum.earlier.add(sum.recent)
		sum.recent = 0
	}
}

// addTerms adds the rows of x, which are stride apart and start at the given position, to sums.
func addTerms[F, W Float](sums []column, x []F, stride int, t *summand[W], position int) {
	for ; len(sums) >= 4; sums, x = sums[4:], x[4:] {
		var s0, s1, s2, s3 float64
		switch {
		case t.weights != nil:
			s0, s1, s2, s3 = fourWeightedSums(x, stride, t.weights[position:])
		case t.power > 0:
			s0, s1, s2, s3 = fourPowerSums(x, stride, t.power, t.floor)
		default:
			s0, s1, s2, s3 = fourSums(x, stride)
		}
		sums[0].recent += s0
		sums[1].recent += s1
		sums[2].recent += s2
		sums[3].recent += s3
	}
	for c := range sums {
		sum := 0.0
		switch {
		case t.weights != nil:
			for i, at := c, position; i < len(x); i, at = i+stride, at+1 {
				if w := float64(t.weights[at]); math.Float64bits(w) != 0 {
					sum += float64(w * float64(x[i]))
				}
			}
		case t.power > 0:
			sum = powerSum(x[c:], stride, t.power, t.floor)
		default:
			for i := c; i < len(x); i += stride {
				sum += float64(x[i])
			}
		}
		sums[c].recent += sum
	}
}

func fourSums[F Float](x []F, stride int) (s0, s1, s2, s3 float64) {
	for i := 0; i < len(x); i += stride {
		row := x[i : i+4 : i+4]
		s0 += float64(row[0])
		s1 += float64(row[1])
		s2 += float64(row[2])
		s3 += float64(row[3])
	}
	return s0, s1, s2, s3
}

func fourWeightedSums[F, W Float](x []F, stride int, weights []W) (s0, s1, s2, s3 float64) {
	for i, at := 0, 0; i < len(x); i, at = i+stride, at+1 {
		if w := float64(weights[at]); math.Float64bits(w) != 0 {
			row := x[i : i+4 : i+4]
			s0 += float64(w * float64(row[0]))
			s1 += float64(w * float64(row[1]))
			s2 += float64(w * float64(row[2]))
			s3 += float64(w * float64(row[3]))
		}
	}
	return s0, s1, s2, s3
}

func fourPowerSums[F Float](x []F, stride int, power uint, floor float64) (s0, s1, s2, s3 float64) {
	floored := floor >= 0
	for i := 0; i < len(x); i += stride {
		row := x[i : i+4 : i+4]
		x0, x1, x2, x3 := float64(row[0]), float64(row[1]), float64(row[2]), float64(row[3])
		if floored {
			x0, x1, x2, x3 = max(x0, floor), max(x1, floor), max(x2, floor), max(x3, floor)
		}
		p0, p1, p2, p3 := x0, x1, x2, x3
		for range power - 2 {
			p0, p1, p2, p3 = p0*x0, p1*x1, p2*x2, p3*x3
		}
		s0 += float64(p0 * x0)
		s1 += float64(p1 * x1)
		s2 += float64(p2 * x2)
		s3 += float64(p3 * x3)
	}
	return s0, s1, s2, s3
}

func powerSum[F Float](x []F, stride int, power uint, floor float64) (sum float64) {
	floored := floor >= 0
	for i := uint(0); i < uint(len(x)); i += uint(stride) {
		v := float64(x[i])
		if floored {
			v = max(v, floor)
		}
		p := v
		for range power - 2 {
			p *= v
		}
		sum += float64(p * v)
	}
	return sum
}
