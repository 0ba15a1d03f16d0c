package mask

// Compress moves the kept ones of positions lo to hi of x, each of dim values, to dst from position lo on, and counts them.
// The item must have flags, and dst may be x. No branch depends on a flag, so scattered holes cost no more than regular ones.
func Compress[E any](it *Item, dst, x []E, dim, lo, hi int) int {
	_, significant := Layout(it.flags)
	dst, x = dst[lo*dim:], x[lo*dim:]
	switch it.flags.form.size {
	case 1:
		return compress(dst, x, dim, elements[uint8](it.flags)[lo:hi], uint8(significant))
	case 2:
		return compress(dst, x, dim, elements[uint16](it.flags)[lo:hi], uint16(significant))
	case 4:
		return compress(dst, x, dim, elements[uint32](it.flags)[lo:hi], uint32(significant))
	}
	return compress(dst, x, dim, elements[uint64](it.flags)[lo:hi], significant)
}

func compress[E any, W word](dst, x []E, dim int, flags []W, significant W) (n int) {
	if dim == 1 {
		for i, v := range x[:len(flags)] {
			dst[n] = v
			n += oneIfSet(flags[i] & significant)
		}
		return n
	}
	for i, flag := range flags {
		move(dst[n*dim:], x[i*dim:][:dim])
		n += oneIfSet(flag & significant)
	}
	return n
}

// Expand undoes [Compress] in place, given its count. A dropped position repeats the one before it, so position lo must be kept.
func Expand[E any](it *Item, s []E, dim, lo, hi, kept int) {
	_, significant := Layout(it.flags)
	s = s[lo*dim:]
	switch it.flags.form.size {
	case 1:
		expand(s, dim, kept-1, elements[uint8](it.flags)[lo:hi], uint8(significant))
	case 2:
		expand(s, dim, kept-1, elements[uint16](it.flags)[lo:hi], uint16(significant))
	case 4:
		expand(s, dim, kept-1, elements[uint32](it.flags)[lo:hi], uint32(significant))
	default:
		expand(s, dim, kept-1, elements[uint64](it.flags)[lo:hi], significant)
	}
}

func expand[E any, W word](s []E, dim, from int, flags []W, significant W) {
	if dim == 1 {
		s = s[:len(flags)]
		for i := len(s) - 1; i >= 0; i-- {
			s[i] = s[from]
			from -= oneIfSet(flags[i] & significant)
		}
		return
	}
	for i := len(flags) - 1; i > from; i-- {
		move(s[i*dim:], s[from*dim:][:dim])
		from -= oneIfSet(flags[i] & significant)
	}
}

// move is copy, without the call for a few values.
func move[E any](dst, x []E) {
	switch len(x) {
	case 2:
		dst[1], dst[0] = x[1], x[0]
	case 3:
		dst[2], dst[1], dst[0] = x[2], x[1], x[0]
	case 4:
		dst[3], dst[2], dst[1], dst[0] = x[3], x[2], x[1], x[0]
	default:
		copy(dst, x)
	}
}

// oneIfSet is generic so that it is inlined even where the importing package instantiates its callers.
func oneIfSet[W word](bits W) int {
	if bits != 0 {
		return 1
	}
	return 0
}
