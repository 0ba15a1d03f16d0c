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

// Fill sets all of s to x, by copying what it has set so far.
func Fill[E any](s []E, x E) {
	if len(s) > 0 {
		s[0] = x
	}
	for n := 1; n < len(s); n *= 2 {
		more := min(n, len(s)-n)
		Copy(s[n:n+more], s[:more])
	}
}

// A call that is not inlined passes a point where its goroutine can be preempted.
//
//go:noinline
func copyPiece[E any](dst, src []E) { copy(dst, src) }

//go:noinline
func clearPiece[E any](s []E) { clear(s) }
