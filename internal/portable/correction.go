package portable

// BiasCorrection is 1 − decayⁿ, for decay in [0, 1] and n ≥ 0, with no cancellation however near decay is to 1.
func BiasCorrection(decay float64, n int) float64 {
	// Binary powering on the complements: (1−a)(1−b) = 1 − (a + b(1−a)).
	total, factor := 0.0, 1-decay
	for ; n > 0; n >>= 1 {
		if factor == 1 {
			return 1
		}
		if n&1 == 1 {
			total += float64(factor * (1 - total))
		}
		factor = float64(factor * (2 - factor))
	}
	return total
}
