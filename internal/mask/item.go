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

// Keeps reports whether position i is kept.
func (it Item) Keeps(i int) bool {
	if KeepsAll(it.flags) {
		return i < it.end
	}
	_, significant := Layout(it.flags)
	return it.flags.bits(i)&significant != 0
}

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
	for lo = from; lo < len(flags) && flags[lo]&significant == 0; lo++ {
	}
	for hi = lo; hi < len(flags) && flags[hi]&significant != 0; hi++ {
	}
	return lo, hi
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

// Before drops the positions from n on.
func (it Item) Before(n int) Item {
	it.end, it.flags.len = min(it.end, n), min(it.flags.len, n)
	return it
}
