package mask

// Item is the mask of one item.
type Item struct {
	flags Mask // the zero Mask when the item keeps every position before end
	end   int
}

// ItemOf picks one item out of the mask of a batch whose items have the given length.
func ItemOf(m Mask, item, length int) Item {
	if m.form.lengths {
		return Item{end: int(Length(m, item))}
	}
	return Item{Items(m, item, 1, length), length}
}

// Between is the mask of the item that has positions lo to hi of m, which is not one of lengths.
func Between(m Mask, lo, hi int) Item { return Item{Items(m, lo, hi-lo, 1), hi - lo} }

// Keeps reports whether position i is kept.
func (it Item) Keeps(i int) bool {
	if KeepsAll(it.flags) {
		return i < it.end
	}
	_, significant := Layout(it.flags)
	return Bits(&it.flags, i)&significant != 0
}

// Kept counts the kept positions.
func (it Item) Kept() int {
	kept := 0
	for lo, hi := it.Run(0); lo < hi; lo, hi = it.Run(hi) {
		kept += hi - lo
	}
	return kept
}

// First is the first kept position, or -1.
func (it Item) First() int { return it.outermost(false) }

// Last is the last kept position, or -1.
func (it Item) Last() int { return it.outermost(true) }

func (it Item) outermost(last bool) int {
	_, significant := Layout(it.flags)
	switch {
	case KeepsAll(it.flags) && last:
		return it.end - 1
	case KeepsAll(it.flags):
		return min(it.end-1, 0)
	case it.flags.form.size == 1:
		return outermost(elements[uint8](it.flags), uint8(significant), last)
	case it.flags.form.size == 2:
		return outermost(elements[uint16](it.flags), uint16(significant), last)
	case it.flags.form.size == 4:
		return outermost(elements[uint32](it.flags), uint32(significant), last)
	}
	return outermost(elements[uint64](it.flags), significant, last)
}

// outermost passes over padding eight flags at a time.
func outermost[W word](flags []W, significant W, last bool) int {
	isPadding := func(f []W) bool { return (f[7]|f[6]|f[5]|f[4]|f[3]|f[2]|f[1]|f[0])&significant == 0 }
	if last {
		end := len(flags)
		for end >= 8 && isPadding(flags[end-8:end]) {
			end -= 8
		}
		for end > 0 && flags[end-1]&significant == 0 {
			end--
		}
		return end - 1
	}
	rest := flags
	for len(rest) > 8 && isPadding(rest) {
		rest = rest[8:]
	}
	for i, flag := range rest {
		if flag&significant != 0 {
			return len(flags) - len(rest) + i
		}
	}
	return -1
}
