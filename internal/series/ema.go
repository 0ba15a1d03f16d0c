package series

import "github.com/wavg/wavg/internal/check"

// StartEMA sets the average that comes before x, an item's first kept steps, and returns the weight behind it.
func StartEMA[F check.Float](average []float64, x []F, fromFirst, debiased bool) (weight float64) {
	for c := range average {
		average[c] = 0
		if fromFirst {
			average[c] = float64(x[c])
		}
	}
	if debiased {
		return 0
	}
	return 1
}
