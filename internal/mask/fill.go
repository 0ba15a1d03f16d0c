package mask

import "math"

// Fill sets to value each of s whose position the item drops. s has one entry for each of the item's first positions.
func Fill(it *Item, s []float32, value float32) {
	_, significant := Layout(it.flags)
	switch it.flags.form.size {
	case 0:
		for i := it.end; i < len(s); i++ {
			s[i] = value
		}
	case 1:
		fill(elements[uint8](it.flags), uint8(significant), s, value)
	case 2:
		fill(elements[uint16](it.flags), uint16(significant), s, value)
	case 4:
		fill(elements[uint32](it.flags), uint32(significant), s, value)
	default:
		fill(elements[uint64](it.flags), significant, s, value)
	}
}

// fill chooses between integers, which compiles to no branch that holes could mispredict.
func fill[W word](flags []W, significant W, s []float32, value float32) {
	filler := math.Float32bits(value)
	for i, flag := range flags[:len(s)] {
		bits := math.Float32bits(s[i])
		if flag&significant == 0 {
			bits = filler
		}
		s[i] = math.Float32frombits(bits)
	}
}
