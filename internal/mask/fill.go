package mask

// Fill sets to value each of s whose position the item drops. s has one entry for each of the item's first positions.
func Fill(it *Item, s []float32, value float32) {
	for lo := 0; lo < len(s); {
		hi, kept := it.Stretch(lo, len(s))
		for ; lo < hi && !kept; lo++ {
			s[lo] = value
		}
		lo = hi
	}
}
