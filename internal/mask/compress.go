package mask

// Compress copies the kept values of x[lo:hi] to dst, from dst[lo] on, and returns where they end.
// The item must have flags, and dst may be x. No branch depends on a flag, so scattered holes cost no more than regular ones.
func Compress[E any](it Item, dst, x []E, lo, hi int) int {
	_, significant := Layout(it.flags)
	switch it.flags.form.size {
	case 1:
		return lo + compress(dst[lo:], x[lo:hi], elements[uint8](it.flags)[lo:], uint8(significant))
	case 2:
		return lo + compress(dst[lo:], x[lo:hi], elements[uint16](it.flags)[lo:], uint16(significant))
	case 4:
		return lo + compress(dst[lo:], x[lo:hi], elements[uint32](it.flags)[lo:], uint32(significant))
	}
	return lo + compress(dst[lo:], x[lo:hi], elements[uint64](it.flags)[lo:], significant)
}

func compress[E any, W word](dst, x []E, flags []W, significant W) (n int) {
	for i, flag := range flags[:len(x)] {
		dst[n] = x[i]
		n += oneIf(flag&significant != 0)
	}
	return n
}

// Expand undoes [Compress] in place, given the index of the last value. A dropped position repeats the one before it,
// so position lo must be kept.
func Expand[E any](it Item, s []E, last, lo, hi int) {
	_, significant := Layout(it.flags)
	switch it.flags.form.size {
	case 1:
		expand(s[lo:hi], last-lo, elements[uint8](it.flags)[lo:], uint8(significant))
	case 2:
		expand(s[lo:hi], last-lo, elements[uint16](it.flags)[lo:], uint16(significant))
	case 4:
		expand(s[lo:hi], last-lo, elements[uint32](it.flags)[lo:], uint32(significant))
	default:
		expand(s[lo:hi], last-lo, elements[uint64](it.flags)[lo:], significant)
	}
}

func expand[E any, W word](s []E, from int, flags []W, significant W) {
	flags = flags[:len(s)]
	for i := len(s) - 1; i >= 0; i-- {
		s[i] = s[from]
		from -= oneIf(flags[i]&significant != 0)
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
