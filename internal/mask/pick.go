package mask

// Pick copies one position of each item of x to dst, or zeros where position finds none.
func Pick[E any](dst, x []E, m Mask, length, dim int, position func(Item) int) []E {
	for item := 0; item*dim < len(dst); item++ {
		out := dst[item*dim:][:dim]
		if i := position(ItemOf(m, item, length)); i >= 0 {
			copy(out, x[(item*length+i)*dim:])
		} else {
			clear(out)
		}
	}
	return dst
}
