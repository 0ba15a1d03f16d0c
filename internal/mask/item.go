package mask

import "math/bits"

// Item is the mask of one item. It counts positions from the start of the item.
type Item struct {
	flags Mask // the zero Mask when the item keeps every position before end
	end   int
}

// ItemOf picks one item out of the mask of a batch whose items have the given length.
func ItemOf(m Mask, item, length int) Item {
	if IsLengths(m) {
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
	return Word(&it.flags, i, 1) != 0
}

// Kept counts the kept positions.
func (it Item) Kept() int {
	if KeepsAll(it.flags) {
		return it.end
	}
	kept := next(&it.flags, 0, it.end, false)
	for at := next(&it.flags, kept, it.end, true); at < it.end; at += 64 {
		kept += bits.OnesCount64(Word(&it.flags, at, min(it.end-at, 64)))
	}
	return kept
}

// List gives the kept positions of an item that has flags. room has an entry for each position.
func (it *Item) List(room []int) []int {
	switch it.flags.form.size {
	case 1:
		return listOf[uint8](&it.flags, room)
	case 2:
		return listOf[uint16](&it.flags, room)
	case 4:
		return listOf[uint32](&it.flags, room)
	case 8:
		return listOf[uint64](&it.flags, room)
	}
	kept := room[:0]
	for at := 0; at < it.end; at += 64 {
		for word := Word(&it.flags, at, min(it.end-at, 64)); word != 0; word &= word - 1 {
			kept = append(kept, at+bits.TrailingZeros64(word))
		}
	}
	return kept
}

// First is the first kept position, or -1.
func (it Item) First() int {
	first := 0
	if !KeepsAll(it.flags) {
		first = next(&it.flags, 0, it.end, true)
	}
	if first == it.end {
		return -1
	}
	return first
}

// Last is the last kept position, or -1.
func (it Item) Last() int {
	if KeepsAll(it.flags) {
		return it.end - 1
	}
	for end, n := it.end, 1; end > 0; end, n = end-n, min(2*n, 64) {
		n = min(n, end)
		if word := Word(&it.flags, end-n, n); word != 0 {
			return end - n + bits.Len64(word) - 1
		}
	}
	return -1
}

// NextKept finds the next stretch [lo, hi) of kept positions, at or after from. It is empty when none is left:
//
//	for lo, hi := it.NextKept(0); lo < hi; lo, hi = it.NextKept(hi)
func (it Item) NextKept(from int) (lo, hi int) {
	if KeepsAll(it.flags) {
		return min(from, it.end), it.end
	}
	lo = next(&it.flags, from, it.end, true)
	return lo, next(&it.flags, lo, it.end, false)
}

// Stretch finds where the positions from lo on stop being all kept or all dropped, looking no further than limit.
func (it *Item) Stretch(lo, limit int) (hi int, kept bool) {
	switch kept = it.Keeps(lo); {
	case !KeepsAll(it.flags):
		return next(&it.flags, lo+1, limit, !kept), kept
	case kept:
		return min(it.end, limit), true
	}
	return limit, false
}
