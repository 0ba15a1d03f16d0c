package generic

import (
	"math"

	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/mask"
)

// Max is the greatest kept value of each channel, Count×Dim. See kernels.Max.
func Max[F Float](dst []F, b Batch[F]) []F {
	return b.extreme(check.Pooled("generic.Max", dst, b.checked()), -1)
}

// Min is the least kept value of each channel, Count×Dim. See kernels.Min.
func Min[F Float](dst []F, b Batch[F]) []F {
	return b.extreme(check.Pooled("generic.Min", dst, b.checked()), 1)
}

// First is each item's first kept position, Count×Dim. See kernels.First.
func First[F Float](dst []F, b Batch[F]) []F {
	dst = check.Pooled("generic.First", dst, b.checked())
	return mask.Pick(dst, b.Data, b.Mask, b.Len, b.Dim, mask.Item.First)
}

// Last is each item's last kept position, Count×Dim. See kernels.Last.
func Last[F Float](dst []F, b Batch[F]) []F {
	dst = check.Pooled("generic.Last", dst, b.checked())
	return mask.Pick(dst, b.Data, b.Mask, b.Len, b.Dim, mask.Item.Last)
}

// extreme finds the value of each channel for which sign·x is least.
func (b *Batch[F]) extreme(dst []F, sign F) []F {
	for item := range b.outputs() {
		s, out := b.sequence(item), part(dst, item, b.Dim)
		first := s.keeps.First()
		if first < 0 {
			clear(out)
			continue
		}
		for c, x := range s.row(first) {
			out[c] = sign * x
		}
		for lo, hi := s.keeps.Run(first + 1); lo < hi; lo, hi = s.keeps.Run(hi) {
			if b.Dim == 1 {
				out[0] = min(out[0], leastOf(s.data[lo:hi], sign))
				continue
			}
			for i := lo; i < hi; i++ {
				for c, x := range s.row(i)[:len(out)] {
					out[c] = min(out[c], sign*x)
				}
			}
		}
		for c := range out {
			out[c] *= sign
		}
	}
	return dst
}

// leastOf is the least of sign·x.
func leastOf[F Float](x []F, sign F) F {
	m0 := F(math.Inf(1))
	m1, m2, m3 := m0, m0, m0
	for ; len(x) >= 4; x = x[4:] {
		m0, m1, m2, m3 = min(m0, sign*x[0]), min(m1, sign*x[1]), min(m2, sign*x[2]), min(m3, sign*x[3])
	}
	for _, v := range x {
		m0 = min(m0, sign*v)
	}
	return min(m0, m1, m2, m3)
}
