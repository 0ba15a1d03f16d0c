package mask

// Prefixes sets kept[i] to the number of positions that item first+i keeps, for as long as those are its first ones.
// It returns how many items that was. m is not the zero Mask.
func Prefixes(m Mask, first, length int, kept []int) int {
	if m.form.lengths {
		for i := range kept {
			kept[i] = int(Length(m, first+i))
		}
		return len(kept)
	}
	_, significant := Layout(m)
	switch m.form.size {
	case 1:
		return prefixes(elements[uint8](m)[first*length:], length, kept, uint8(significant))
	case 2:
		return prefixes(elements[uint16](m)[first*length:], length, kept, uint16(significant))
	case 4:
		return prefixes(elements[uint32](m)[first*length:], length, kept, uint32(significant))
	}
	return prefixes(elements[uint64](m)[first*length:], length, kept, significant)
}

func prefixes[W word](flags []W, length int, kept []int, significant W) int {
	for item := range kept {
		own, n := flags[item*length:][:length], 0
		for n < len(own) && own[n]&significant != 0 {
			n++
		}
		for _, flag := range own[n:] {
			if flag&significant != 0 {
				return item
			}
		}
		kept[item] = n
	}
	return len(kept)
}
