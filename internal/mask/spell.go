package mask

// Spell writes a byte for each position from first on, which is zero if m drops it.
// Positions count through a batch whose items have the given length.
func Spell(dst []uint8, m Mask, first, length int) {
	_, significant := Layout(m)
	switch {
	case KeepsAll(m):
		spellRun(dst, 1)
	case m.form.lengths:
		for item, at := first/length, first%length; len(dst) > 0; item, at = item+1, 0 {
			n := min(length-at, len(dst))
			kept := min(max(int(Length(m, item))-at, 0), n)
			spellRun(dst[:kept], 1)
			spellRun(dst[kept:n], 0)
			dst = dst[n:]
		}
	case m.form.size == 1:
		copy(dst, elements[uint8](m)[first:])
	case m.form.size == 2:
		spell(dst, elements[uint16](m)[first:], uint16(significant))
	case m.form.size == 4:
		spell(dst, elements[uint32](m)[first:], uint32(significant))
	default:
		spell(dst, elements[uint64](m)[first:], significant)
	}
}

func spell[W word](dst []uint8, flags []W, significant W) {
	for i, flag := range flags[:len(dst)] {
		var kept uint8
		if flag&significant != 0 {
			kept = 1
		}
		dst[i] = kept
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
