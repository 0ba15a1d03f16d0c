package view

// The runtime cannot preempt copy and clear, so a long one would hold up the garbage collector. These go piece by piece.

// piece is how many elements take some tens of microseconds.
const piece = 1 << 15

// Copy is copy, for slices of one length that are the same or apart.
func Copy[E any](dst, src []E) {
	for len(dst) > piece {
		copyPiece(dst[:piece], src)
		dst, src = dst[piece:], src[piece:]
	}
	copy(dst, src)
}

// Clear is clear.
func Clear[E any](s []E) {
	for ; len(s) > piece; s = s[piece:] {
		clearPiece(s[:piece])
	}
	clear(s)
}

// Fill sets all of s to x.
func Fill[E any](s []E, x E) {
	if len(s) > 0 {
		s[0] = x
		Repeat(s, 1)
	}
}

// Repeat fills s with its first n values. It copies more at a time as it goes, up to a size that stays in the fastest cache.
func Repeat[E any](s []E, n int) {
	const cached = 1024
	for done := n; done < len(s); {
		size := min(n, len(s)-done)
		Copy(s[done:][:size], s[:size])
		if done += size; n < cached {
			n = done
		}
	}
}

// ClearStrip zeroes some channels of positions lo to hi, in an output that has dim values for each position.
func ClearStrip[E any](out []E, dim, lo, hi, channel, channels int) {
	if channels == dim {
		Clear(out[lo*dim : hi*dim])
		return
	}
	for position := lo; position < hi; position++ {
		clear(out[position*dim+channel:][:channels])
	}
}

// A call that is not inlined passes a point where its goroutine can be preempted.
//
//go:noinline
func copyPiece[E any](dst, src []E) { copy(dst, src) }

//go:noinline
func clearPiece[E any](s []E) { clear(s) }
