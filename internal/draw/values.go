package draw

import "math"

// Kind is a kind of values.
type Kind uint8

// The kinds. Those up to Constant are ordinary, and Kinds is their number.
const (
	Centred Kind = iota
	Positive
	Rectified // half zeros, as after a ReLU
	Offset    // a mean that is 4,000 times the spread, or 10¹² times in float64
	Tied      // a few small integers
	Constant
	Spread     // over forty binades
	Absorbed   // ones, then terms that a plain sum would lose
	TwoLevels  // a constant with rare steps to another, so that rounding errors all point one way
	Adjacent   // a few ulps apart
	Ramp       // always a new maximum, or always a new minimum
	Cancelling // large pairs of opposite sign among ordinary values
	Rescaled   // ordinary, times one power of two from anywhere in the range
	AnyExponent
	Huge
	Tiny
	AtLimit // a constant at an end of the range, or whose square is
	FewSpecials
	ManySpecials
	AnyBits
	Patchwork // runs of the other kinds
	Kinds
)

func (k Kind) String() string {
	return [Kinds]string{
		"centred", "positive", "rectified", "offset", "tied", "constant", "spread", "absorbed", "two levels", "adjacent", "ramp",
		"cancelling", "rescaled", "any exponent", "huge", "tiny", "at limit", "few specials", "many specials", "any bits", "patchwork",
	}[k]
}

// Source yields the values of one kind, for a slice of about n that has dim channels. They are not yet rounded to the precision.
func (r Random) Source(kind Kind, n, dim int) func() float64 {
	l, least, specials := r.Precision.limits(), r.Precision.LeastExponent(), r.Precision.Specials()
	ulp, ripple, halfUlp := math.Ldexp(1, -l.fractionBits), Either(r.Precision, 0x1p-4, 0x1p-32), Either(r.Precision, 5.9e-8, 1.1e-16)
	level, scale := r.Magnitude(-4, 4), math.Ldexp(1, least+11+r.IntN(l.overflow-least-15))
	sign := func() float64 { return AnyOf(r, 1.0, -1.0) }
	bell := func() float64 { return 2 * (r.Uniform() + r.Uniform() - r.Uniform() - r.Uniform()) }
	specialOneIn := func(n int) float64 {
		if r.OneIn(n) {
			return AnyOf(r, specials...)
		}
		return bell()
	}
	other, rarity := AnyOf(r, r.Magnitude(-4, 5), r.Magnitude(-30, 30), r.Magnitude(l.normal, l.overflow-1)), AnyOf(r, 2, 16, n/2+1)
	slope, steps := sign()*r.Magnitude(-14, 2), 0.0
	limit := sign() * AnyOf(r, l.largest, l.largest, math.Ldexp(1, l.normal), math.Ldexp(1, least), math.Ldexp(1, l.overflow/2), math.Ldexp(1, -l.overflow/2))
	var run func() float64
	return [Kinds]func() float64{
		Centred:   bell,
		Positive:  func() float64 { return 4*r.Uniform() + 0x1p-6 },
		Rectified: func() float64 { return max(0, bell()) },
		Offset:    func() float64 { return 300 + bell()*ripple },
		Tied:      func() float64 { return float64(r.IntN(5) - 2) },
		Constant:  func() float64 { return level },
		Spread:    func() float64 { return sign() * r.Magnitude(-20, 20) },
		Absorbed: func() float64 {
			if steps++; int(steps) <= dim || r.OneIn(n+1) {
				return 1
			}
			return halfUlp
		},
		TwoLevels: func() float64 { return [2]float64{other, level}[min(1, r.IntN(rarity))] },
		Adjacent:  func() float64 { return other * (1 + float64(r.IntN(8))*ulp) },
		Ramp:      func() float64 { steps++; return level + float64(slope*steps) },
		Cancelling: func() float64 {
			phase := int(steps) % 4
			if steps++; phase == 0 {
				other = r.Magnitude(0, l.overflow-28)
			}
			return [4]float64{other, bell(), -other, bell()}[phase]
		},
		Rescaled:     func() float64 { return scale * bell() },
		AnyExponent:  func() float64 { return sign() * r.Magnitude(least, l.overflow) },
		Huge:         func() float64 { return sign() * min(r.Magnitude(l.overflow-3, l.overflow+1), l.largest) },
		Tiny:         func() float64 { return sign() * r.Magnitude(least, l.normal+8) },
		AtLimit:      func() float64 { return limit },
		FewSpecials:  func() float64 { return specialOneIn(n/3 + 1) },
		ManySpecials: func() float64 { return specialOneIn(3) },
		AnyBits: func() float64 {
			bits := r.Uint64()
			return Either(r.Precision, float64(math.Float32frombits(uint32(bits>>32))), math.Float64frombits(bits))
		},
		Patchwork: func() float64 {
			if run == nil || r.OneIn(n/4+2) {
				run = r.Source(Kind(r.IntN(int(Patchwork))), n/4, dim)
			}
			return run()
		},
	}[kind]
}
