package mask

// Spell writes a byte for each position from first on, which is zero if m drops it.
// Positions count through a batch whose items have the given length.
func Spell(dst []uint8, m Mask, first, length int) {
	switch {
	case KeepsAll(m):
		spellRun(dst, 1)
	case IsLengths(m):
		for item, at := first/length, first%length; len(dst) > 0; item, at = item+1, 0 {
			n := min(length-at, len(dst))
			kept := min(max(int(Length(m, item))-at, 0), n)
			spellRun(dst[:kept], 1)
			spellRun(dst[kept:n], 0)
			dst = dst[n:]
		}
	case m.form.size == 1:
		copy(dst, elements[uint8](&m)[first:])
	default:
		for ; len(dst) > 0; first += 64 {
			n := min(len(dst), 64)
			word := Word(&m, first, n)
			for i := range dst[:n] {
				dst[i] = uint8(word >> i & 1)
			}
			dst = dst[n:]
		}
	}
}

func spellRun(dst []uint8, flag uint8) {
	eight := [8]uint8{flag, flag, flag, flag, flag, flag, flag, flag}
	for ; len(dst) >= len(eight); dst = dst[len(eight):] {
		*(*[8]uint8)(dst) = eight
	}
	for i := range dst {
		dst[i] = flag
	}
}
