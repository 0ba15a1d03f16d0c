package generic

// shortWindow is the most steps for which summing each window beats blocks.
const shortWindow = 4

// sumWindows writes the full windows of 2 to 4 steps.
func sumWindows[F Float](dst, x []F, dim, window int, s slope) {
	unit := s.unit(window)
	gain, total := unit*float64(s), newDenominator[F](unit*s.total(window))
	w1, w2, w3 := unit+gain, unit+2*gain, unit+3*gain
	dst = dst[(window-1)*dim:]
	step := func(j int) []F { return x[min(j, window-1)*dim:] }
	x0, x1, x2, x3 := step(0)[:len(dst)], step(1)[:len(dst)], step(2)[:len(dst)], step(3)[:len(dst)]
	for i := len(dst) - 1; i >= 0; i-- {
		sum := unit*float64(x0[i]) + w1*float64(x1[i])
		if window > 2 {
			sum += w2 * float64(x2[i])
		}
		if window > 3 {
			sum += w3 * float64(x3[i])
		}
		dst[i] = total.into(sum)
	}
}
