package workload

import "math"

// Content is a kind of values.
type Content string

// The kinds.
const (
	Ordinary   Content = ""           // uniform from −1 to 2, or from 0.05 to 4 for a power mean
	Centred    Content = "centred"    // ordinary less 0.5, so that the mean is 0
	Prices     Content = "prices"     // near 60,000
	Constant   Content = "constant"   // all 1.1
	Rising     Content = "rising"     // each above the one before
	Huge       Content = "huge"       // their squares overflow
	Tiny       Content = "tiny"       // their squares underflow to 0
	OneNaN     Content = "onenan"     // ordinary but for one
	ManyNaN    Content = "manynan"    // one in seven is NaN
	Subnormal  Content = "subnormal"  // all of them
	Cancelling Content = "cancelling" // 1 at even positions, and −1 at odd ones
)

// Contents lists the kinds but for Ordinary.
var Contents = []Content{Centred, Prices, Constant, Rising, Huge, Tiny, OneNaN, ManyNaN, Subnormal, Cancelling}

// reshape turns ordinary values into those of the case's kind.
func reshape[F Float](x []F, c Case) {
	if c.Values == Ordinary {
		return
	}
	huge, subnormal, width := 1e25, 1e-40, c.width()
	if c.Type == Float64 {
		huge, subnormal = 1e200, 1e-310
	}
	for i := range x {
		v := float64(x[i])
		switch c.Values {
		case Centred:
			v -= 0.5
		case Prices:
			v += 60_000
		case Constant:
			v = 1.1
		case Rising:
			v = 1 + float64(i)/1024
		case Huge:
			v *= huge
		case Tiny:
			v /= huge
		case Subnormal:
			v *= subnormal
		case Cancelling:
			v = float64(1 - i/width%2*2)
		}
		if c.Values == OneNaN && i == len(x)/3 || c.Values == ManyNaN && i%7 == 3 {
			v = math.NaN()
		}
		x[i] = F(c.round(v))
	}
}

// round gives v the case's precision, so that the float64 reference of a float32 case has the same input.
func (c Case) round(v float64) float64 {
	if c.Type == Float64 {
		return v
	}
	return float64(float32(v))
}
