// Package unbounded computes with float64's digits and an exponent that has no limit. It is slow, and serves the rare results
// whose terms lie too far apart for any one scale, such as a variance under weights of 1e300 and 1e-300.
//
// Products are converted before they are added, so that no compiler fuses them and every machine gives the same bits.
package unbounded

import (
	"math"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/portable"
)

// A Number is fraction·2^exponent. The fraction is near 1 in size, unless it is 0 or not finite.
type Number struct {
	fraction float64
	exponent int
}

// Of is x as a Number.
func Of(x float64) Number { return Scaled(x, 0) }

// Scaled is x·2^exponent.
func Scaled(x float64, exponent int) Number {
	fraction, own := math.Frexp(x)
	return Number{fraction, own + exponent}
}

// Float rounds a. A number that the rounding of sums may have taken just past float64's range is not made infinite.
func (a Number) Float() float64 {
	x := math.Ldexp(a.fraction, a.exponent)
	if math.IsInf(x, 0) && !math.IsInf(math.Ldexp(a.fraction*(1-0x1p-42), a.exponent), 0) {
		return math.Copysign(math.MaxFloat64, x)
	}
	return x
}

// Mul is a·b.
func (a Number) Mul(b Number) Number {
	return Number{float64(a.fraction * b.fraction), a.exponent + b.exponent}
}

// Div is a/b.
func (a Number) Div(b Number) Number { return Number{a.fraction / b.fraction, a.exponent - b.exponent} }

// Sqrt is √a.
func (a Number) Sqrt() Number {
	return Number{math.Sqrt(a.fraction * float64(1+a.exponent&1)), a.exponent >> 1}
}

func (a Number) sub(b Number) Number {
	var difference Sum
	difference.Add(a)
	difference.Add(Number{-b.fraction, b.exponent})
	return difference.Total()
}

// log is ln|a|.
func (a Number) log() float64 {
	if x := math.Abs(a.Float()); 0x1p-1022 <= x && x < math.MaxFloat64 {
		return portable.Log(x)
	}
	return portable.Log(math.Abs(a.fraction)) + float64(float64(a.exponent)*math.Ln2)
}

// exp is eˣ. Far beyond the reach of any product of a few float64, it is 0 or +Inf.
func exp(x float64) Number {
	if math.Abs(x) < 700 || math.Abs(x) > 1e4 {
		return Of(portable.Exp(x))
	}
	whole := math.Round(x / math.Ln2)
	return Scaled(portable.Exp(x-float64(whole*math.Ln2)), int(whole))
}

// A Sum keeps what rounding takes from it, so its error does not grow with its length. The zero Sum is 0.
type Sum struct {
	rounded, lost float64
	exponent      int
}

// Add adds a finite a.
func (s *Sum) Add(a Number) {
	if a.fraction == 0 {
		return
	}
	if s.rounded == 0 && s.lost == 0 {
		s.exponent = a.exponent
	} else if rise := a.exponent - s.exponent; rise > 0 {
		*s = Sum{shrunk(s.rounded, rise), shrunk(s.lost, rise), a.exponent}
	}
	sum, lost := arith.TwoSum(s.rounded, shrunk(a.fraction, s.exponent-a.exponent))
	s.rounded, s.lost = sum, s.lost+lost
}

// Total is the sum so far.
func (s *Sum) Total() Number { return Scaled(s.rounded+s.lost, s.exponent) }

// shrunk is x/2^places, or 0 where that is negligible beside 1.
func shrunk(x float64, places int) float64 {
	if places > 900 {
		return 0
	}
	return float64(x * arith.PowerOfTwo(-places))
}
