package running

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
)

// Shares are the parts that two partials have in their total weight.
type Shares struct{ Own, Other float64 }

// SharesOf divides two weights by their sum. Both shares are NaN if that overflows.
func SharesOf(own, other float64) Shares {
	total := own + other
	if !arith.IsFinite(total) {
		total = math.NaN()
	}
	return Shares{own / total, other / total}
}

// mix is the weighted mean of two values.
func (s Shares) mix(own, other float64) float64 { return float64(s.Own*own) + float64(s.Other*other) }

// Blend is the weighted mean of two values, of which one whose share is 0 may be anything.
func (s Shares) Blend(own, other float64) float64 {
	switch {
	case s.Other == 0:
		return own
	case s.Own == 0 || own == other && !math.IsNaN(s.Own):
		return other
	}
	return s.mix(own, other)
}
