package generic

import "math"

// A summand says which term a value x gives: x, w·x or max(x, floor)^power.
type summand[W Float] struct {
	weights []W  // nil for none. +0 skips a position; −0, a weight that has underflowed, keeps its NaNs and infinities.
	power   uint // from 2 up, or 0 for none
	floor   float64
}

// columns is room for the sums of as many channels as are added up together.
type columns [128]float64

// columnSums adds up the terms at the kept positions, for the channels from first on that fit in room.
// Nothing guards the sums against overflow or underflow.
func columnSums[F, W Float](room *columns, s *sequence[F], t *summand[W], first int) []float64 {
	width := min(len(room), s.dim-first)
	if s.dim >= 4 || t.weights != nil || s.length < 16 {
		sumPositions(room[:width], s, t, first, 1, 0, s.length)
		return room[:width]
	}
	// Four positions of very few channels count as one of four times as many.
	sumPositions(room[:4*width], s, t, first, 4, 0, s.length)
	for c := range width {
		room[c] = (room[c] + room[c+width]) + (room[c+2*width] + room[c+3*width])
	}
	return room[:width]
}

// sumPositions sets sums from positions lo to hi, taken pack at a time. It halves a long range, so its error hardly grows with length.
func sumPositions[F, W Float](sums []float64, s *sequence[F], t *summand[W], first, pack, lo, hi int) {
	blockLen := 32 * pack
	if hi-lo > 8*blockLen {
		var upper columns
		middle := lo + (hi-lo)/2&-blockLen
		sumPositions(sums, s, t, first, pack, lo, middle)
		sumPositions(upper[:len(sums)], s, t, first, pack, middle, hi)
		for c := range sums {
			sums[c] += upper[c]
		}
		return
	}
	clear(sums)
	for lo < hi {
		end, kept := s.keeps.Span(lo, hi)
		for n := 0; kept && lo < end; lo += n {
			if n = min(end-lo, blockLen) & -pack; n > 0 {
				addTerms(sums, s.data[lo*s.dim+first:(lo+n)*s.dim], pack*s.dim, t, lo)
			} else {
				n = end - lo // too few to fill a pack, they are one shorter row
				addTerms(sums[:n*s.dim], s.data[lo*s.dim:end*s.dim], n*s.dim, t, lo)
			}
		}
		lo = end
	}
}

// addTerms adds the rows of x, which are stride apart and start at the given position, to sums.
func addTerms[F, W Float](sums []float64, x []F, stride int, t *summand[W], position int) {
	for ; len(sums) >= 4; sums, x = sums[4:], x[4:] {
		var s0, s1, s2, s3 float64
		switch {
		case t.weights != nil:
			s0, s1, s2, s3 = fourWeightedSums(x, stride, t.weights[position:])
		case t.power == 3 && t.floor < 0:
			s0, s1, s2, s3 = fourCubeSums(x, stride)
		case t.power > 0:
			s0, s1, s2, s3 = fourPowerSums(x, stride, t.power, t.floor)
		default:
			s0, s1, s2, s3 = fourSums(x, stride)
		}
		sums[0] += s0
		sums[1] += s1
		sums[2] += s2
		sums[3] += s3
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
		sums[c] += sum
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

func fourCubeSums[F Float](x []F, stride int) (s0, s1, s2, s3 float64) {
	for i := 0; i < len(x); i += stride {
		row := x[i : i+4 : i+4]
		x0, x1, x2, x3 := float64(row[0]), float64(row[1]), float64(row[2]), float64(row[3])
		s0 += float64(x0 * x0 * x0)
		s1 += float64(x1 * x1 * x1)
		s2 += float64(x2 * x2 * x2)
		s3 += float64(x3 * x3 * x3)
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
