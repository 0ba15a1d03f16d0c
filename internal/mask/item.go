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
	return it.flags.bits(i)&significant != 0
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
func (it Item) First() int {
	for i := range it.end {
		if it.Keeps(i) {
			return i
		}
	}
	return -1
}

// Last is the last kept position, or -1.
func (it Item) Last() int {
	i := it.end - 1
	for i >= 0 && !it.Keeps(i) {
		i--
	}
	return i
}
