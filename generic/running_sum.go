package generic

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg/internal/moving"
)

// longestPlainSum is the most terms that the bounds of float64 allow to be added plainly, one after another.
const longestPlainSum = 8192

// A runningSum is added up plainly or inChains: with its latest terms apart, so that its rounding errors grow far more slowly than their number.
// The two ways are types of different sizes, so that the compiler makes a separate loop for each.
type (
	runningSum[W way] struct{ earlier, latest float64 }

	way      interface{ plainly | inChains }
	plainly  [0]bool
	inChains [1]bool
)

// emptySum is −0, which leaves the sign of a sum of zeros alone.
func emptySum[W way]() runningSum[W] {
	minusZero := math.Copysign(0, -1)
	return runningSum[W]{minusZero, minusZero}
}

// plus adds the i-th term.
func (s runningSum[W]) plus(i int, term float64) runningSum[W] {
	if unsafe.Sizeof(*new(W)) > 0 && i%moving.Chain == 0 {
		return runningSum[W]{s.earlier + s.latest, term}
	}
	return runningSum[W]{s.earlier, s.latest + term}
}

func (s runningSum[W]) sum() float64 {
	if unsafe.Sizeof(*new(W)) > 0 {
		return s.earlier + s.latest
	}
	return s.latest
}
