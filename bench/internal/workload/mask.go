package workload

import (
	"math"
	"math/rand/v2"

	"github.com/wavg/wavg/generic"
)

// Masking is the pattern of a mask and its form, which is an int64 for each position unless said otherwise.
type Masking string

// The masks.
const (
	Unmasked Masking = ""
	Ones     Masking = "ones"    // keeps everything
	Padded   Masking = "padded"  // each item ends in padding, a quarter of it on average
	Lengths  Masking = "lengths" // the same padding, given as each item's length
	Holes    Masking = "holes"   // drops a quarter of the positions, at random
	Packed   Masking = "packed"  // the padded items without their padding, end to end, given with Offsets
	Gaps     Masking = "gaps"    // drops 3%
	Sparse   Masking = "sparse"  // drops 90%
	Bools    Masking = "bools"   // Holes, given as a bool for each position
	Bitmap   Masking = "bitmap"  // Holes, given as a bit for each position
	NotNaN   Masking = "notnan"  // Holes, given as floats that are NaN there
)

var maskings = []Masking{Ones, Padded, Lengths, Holes, Packed, Gaps, Sparse, Bools, Bitmap, NotNaN}

// newKeep draws the mask. Every item keeps its first position.
func newKeep(c Case, random *rand.Rand) []int64 {
	if c.Mask == Unmasked {
		return nil
	}
	keep := make([]int64, c.Count*c.Len)
	for item := range c.Count {
		length := c.Len
		if c.Mask == Padded || c.Mask == Lengths || c.Mask == Packed {
			length -= int(int64(c.Len) * (2*(int64(item)*31%int64(c.Count)) + 1) / (4 * int64(c.Count)))
		}
		for t := range length {
			if t == 0 || !c.Mask.drops(random) {
				keep[item*c.Len+t] = 1
			}
		}
	}
	return keep
}

func (m Masking) drops(random *rand.Rand) bool {
	switch m {
	case Holes, Bools, Bitmap, NotNaN:
		return random.IntN(4) == 0
	case Gaps:
		return random.IntN(100) < 3
	case Sparse:
		return random.IntN(10) > 0
	}
	return false
}

// newMask gives Keep the case's form. It also returns the memory that a kernel has to read for it.
func (d *Data[F]) newMask() (generic.Mask, byteRange) {
	switch d.Mask {
	case Lengths:
		if d.TableRows > 0 {
			break // bags are cut by Split, which does not combine with Lengths
		}
		lengths := make([]int, d.Count)
		for i, keep := range d.Keep {
			lengths[i/d.Len] += int(keep)
		}
		return generic.Lengths(lengths), rangeOf(lengths)
	case Bools:
		flags := make([]bool, len(d.Keep))
		for i, keep := range d.Keep {
			flags[i] = keep != 0
		}
		return generic.MaskOf(flags), rangeOf(flags)
	case Bitmap:
		bits := make([]byte, (len(d.Keep)+7)/8)
		for i, keep := range d.Keep {
			bits[i/8] |= byte(keep) << (i % 8)
		}
		return generic.Bitmap(bits, 0, len(d.Keep)), rangeOf(bits)
	case NotNaN:
		column := make([]F, len(d.Keep))
		for i, keep := range d.Keep {
			if keep == 0 {
				column[i] = F(math.NaN())
			}
		}
		return generic.NotNaN(column), rangeOf(column)
	}
	return generic.MaskOf(d.Keep), rangeOf(d.Keep)
}
