package check

import "github.com/wavg/wavg/internal/mask"

// Mask checks the size of a mask that is not the zero Mask, and what it holds for items lo to hi.
func (fn Func) Mask(m mask.Mask, count, length, lo, hi int) {
	if !mask.IsLengths(m) {
		fn.maskLen(m, "Count×Len", count*length)
		fn.flags(m, lo*length, hi*length)
		return
	}
	fn.maskLen(m, "Count", count)
	lengths := mask.Integers(m)
	lengths.Len = hi
	if item := lengths.NextOutside(lo, uint64(length)+1); item < hi {
		fn.Panicf("Mask gives item %d the length %s, want 0 to Len = %d%s", item, lengths.Text(item), length, packedHint)
	}
}

const packedHint = "; for the offsets of a packed batch, use Split(Offsets(offsets))"

func (fn Func) maskLen(m mask.Mask, formula string, want int) {
	if mask.Len(m) != want {
		fn.wrongMaskLen(m, formula, want)
	}
}

func (fn Func) wrongMaskLen(m mask.Mask, formula string, want int) {
	hint := "; a mask has one flag for each position, which its channels share"
	if mask.Len(m) == 0 {
		hint = "; to keep everything, pass nil"
	} else if mask.IsLengths(m) {
		hint = packedHint
	}
	fn.Panicf("len(Mask) is %d, want %s = %d%s", mask.Len(m), formula, want, hint)
}

// flags refuses an additive mask, in which 0 keeps and a negative number drops, since it would be read the wrong way round.
func (fn Func) flags(m mask.Mask, lo, hi int) {
	if !mask.HasFloatFlags(m) {
		return
	}
	if i, flag := mask.NegativeOrNaN(m, lo, hi); i < hi {
		fn.Panicf("Mask[%d] is %v, but a float flag must not be negative or NaN; add an additive mask to the scores, "+
			"or pass the flags mask == 0, and use NotNaN to skip missing values", i, flag)
	}
}

// Unmasked checks that a batch has no mask that a new one would silently drop.
func (fn Func) Unmasked(m mask.Mask) {
	if !mask.KeepsAll(m) {
		fn.Panicf("the batch already has a mask; combine the two into one, or assign b.Mask to replace it")
	}
}

// Bits checks that so many bytes hold n bits from offset on.
func (fn Func) Bits(bytes, offset, n int) {
	fn.AtLeast("offset", offset, 0)
	fn.AtLeast("n", n, 0)
	if need := (uint64(offset) + uint64(n) + 7) / 8; uint64(bytes) < need || need < uint64(n)/8 {
		fn.Panicf("len(bits) is %d, too few bytes for %d bits from offset %d on", bytes, n, offset)
	}
}
