package mask

import (
	"bytes"
	"unsafe"
)

// Run finds the first run [lo, hi) of kept positions at or after from. It is empty when none is left:
//
//	for lo, hi := it.Run(0); lo < hi; lo, hi = it.Run(hi)
func (it Item) Run(from int) (lo, hi int) {
	if KeepsAll(it.flags) {
		return min(from, it.end), it.end
	}
	_, significant := Layout(it.flags)
	switch it.flags.form.size {
	case 1:
		return run(elements[uint8](it.flags), from, uint8(significant))
	case 2:
		return run(elements[uint16](it.flags), from, uint16(significant))
	case 4:
		return run(elements[uint32](it.flags), from, uint32(significant))
	}
	return run(elements[uint64](it.flags), from, significant)
}

func run[W word](flags []W, from int, significant W) (lo, hi int) {
	lo = from
	if lo < len(flags) && flags[lo]&significant == 0 {
		lo = runEnd(flags, lo, significant)
	}
	if lo >= len(flags) {
		return lo, lo
	}
	return lo, runEnd(flags, lo, significant)
}

// runEnd finds the first flag after start that says otherwise than that one.
// A long run mostly repeats one value, so it is compared with itself in growing pieces, which the runtime does with SIMD.
func runEnd[W word](flags []W, start int, significant W) int {
	const leastPiece, mostPiece = 32, 1024
	drops := flags[start]&significant == 0
	for end := start; ; {
		next := flags[end:min(end+2*leastPiece, len(flags))]
		if drops {
			for i, flag := range next {
				if flag&significant != 0 {
					return end + i
				}
			}
		} else {
			for i, flag := range next {
				if flag&significant == 0 {
					return end + i
				}
			}
		}
		if end += len(next); end == len(flags) {
			return end
		}
		for n := leastPiece; n >= leastPiece; {
			if n > len(flags)-end || !bytes.Equal(bytesOf(flags[start:][:n]), bytesOf(flags[end:][:n])) {
				n /= 2
				continue
			}
			end += n
			n = min(2*n, mostPiece)
		}
	}
}

func bytesOf[W word](s []W) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

// Stretch finds where the positions from lo on stop being all kept or all dropped, looking no further than limit.
func (it *Item) Stretch(lo, limit int) (hi int, kept bool) {
	_, significant := Layout(it.flags)
	switch it.flags.form.size {
	case 0:
		if lo < it.end {
			return min(it.end, limit), true
		}
		return limit, false
	case 1:
		return stretch(elements[uint8](it.flags)[:limit], lo, uint8(significant))
	case 2:
		return stretch(elements[uint16](it.flags)[:limit], lo, uint16(significant))
	case 4:
		return stretch(elements[uint32](it.flags)[:limit], lo, uint32(significant))
	}
	return stretch(elements[uint64](it.flags)[:limit], lo, significant)
}

func stretch[W word](flags []W, lo int, significant W) (hi int, kept bool) {
	return runEnd(flags, lo, significant), flags[lo]&significant != 0
}
