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
	if b.Dim == 1 && b.Len > 0 && mask.KeepsAll(b.Mask) {
		for item := range dst {
			dst[item] = sign * leastOf(b.Data[item*b.Len:][:b.Len], sign)
		}
		return dst
	}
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
			lower(out, s.data[lo*b.Dim:hi*b.Dim], sign)
		}
		for c := range out {
			out[c] *= sign
		}
	}
	return dst
}

// lower brings each channel of out down to the least sign·x in its column of rows.
func lower[F Float](out, rows []F, sign F) {
	dim := len(out)
	for ; len(rows) >= 4*dim; rows = rows[4*dim:] {
		r0, r1, r2, r3 := rows[:dim], rows[dim:][:dim], rows[2*dim:][:dim], rows[3*dim:][:dim]
		for c := range out {
			out[c] = min(out[c], min(sign*r0[c], sign*r1[c]), min(sign*r2[c], sign*r3[c]))
		}
	}
	for ; len(rows) >= dim; rows = rows[dim:] {
		for c, x := range rows[:dim] {
			out[c] = min(out[c], sign*x)
		}
	}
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
