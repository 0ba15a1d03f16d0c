package draw

import "math"

// Kind is a kind of values.
type Kind uint8

// The kinds. Those up to Constant are ordinary, and Kinds is their number.
const (
	Centred Kind = iota
	Positive
	Rectified // half zeros, as after a ReLU
	Offset    // near 300, varying by 0.08
	Tied      // a few small integers
	Constant
	Spread     // over forty binades
	Absorbed   // ones, then terms that a float32 sum would lose
	TwoLevels  // a constant with rare steps to another, so that rounding errors all point one way
	Adjacent   // a few ulps apart
	Ramp       // always a new maximum, or always a new minimum
	Cancelling // large pairs of opposite sign among ordinary values
	Rescaled   // ordinary, times one power of two from anywhere in the range
	AnyExponent
	Huge
	Tiny
	AtLimit // a constant at an end of float32's range, or whose square is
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

// Specials are the values that FewSpecials and ManySpecials plant.
var Specials = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1), 1, -1,
	math.MaxFloat32, -math.MaxFloat32, 0x1p-126, 0x1p-149, -0x1p-149, 1e30, 1e-30}

// Source yields the values of one kind, for a slice of about n that has dim channels.
func (r Random) Source(kind Kind, n, dim int) func() float64 {
	level, scale := r.Magnitude(-4, 4), math.Ldexp(1, r.IntN(262)-138)
	sign := func() float64 { return AnyOf(r, 1.0, -1.0) }
	bell := func() float64 { return 2 * (r.Uniform() + r.Uniform() - r.Uniform() - r.Uniform()) }
	specialOneIn := func(n int) float64 {
		if r.OneIn(n) {
			return AnyOf(r, Specials...)
		}
		return bell()
	}
	other, rarity := AnyOf(r, r.Magnitude(-4, 5), r.Magnitude(-30, 30), r.Magnitude(-126, 127)), AnyOf(r, 2, 16, n/2+1)
	slope, steps := sign()*r.Magnitude(-14, 2), 0.0
	limit := sign() * AnyOf(r, math.MaxFloat32, math.MaxFloat32, 0x1p-126, 0x1p-149, 0x1p64, 0x1p-64)
	var run func() float64
	return [Kinds]func() float64{
		Centred:   bell,
		Positive:  func() float64 { return 4*r.Uniform() + 0x1p-6 },
		Rectified: func() float64 { return max(0, bell()) },
		Offset:    func() float64 { return 300 + bell()/16 },
		Tied:      func() float64 { return float64(r.IntN(5) - 2) },
		Constant:  func() float64 { return level },
		Spread:    func() float64 { return sign() * r.Magnitude(-20, 20) },
		Absorbed: func() float64 {
			if steps++; int(steps) <= dim || r.OneIn(n+1) {
				return 1
			}
			return 5.9e-8
		},
		TwoLevels: func() float64 { return [2]float64{other, level}[min(1, r.IntN(rarity))] },
		Adjacent:  func() float64 { return other * (1 + float64(r.IntN(8))*0x1p-23) },
		Ramp:      func() float64 { steps++; return level + float64(slope*steps) },
		Cancelling: func() float64 {
			phase := int(steps) % 4
			if steps++; phase == 0 {
				other = r.Magnitude(0, 100)
			}
			return [4]float64{other, bell(), -other, bell()}[phase]
		},
		Rescaled:     func() float64 { return scale * bell() },
		AnyExponent:  func() float64 { return sign() * r.Magnitude(-149, 128) },
		Huge:         func() float64 { return sign() * min(r.Magnitude(125, 129), math.MaxFloat32) },
		Tiny:         func() float64 { return sign() * r.Magnitude(-149, -118) },
		AtLimit:      func() float64 { return limit },
		FewSpecials:  func() float64 { return specialOneIn(n/3 + 1) },
		ManySpecials: func() float64 { return specialOneIn(3) },
		AnyBits:      func() float64 { return float64(math.Float32frombits(r.Uint32())) },
		Patchwork: func() float64 {
			if run == nil || r.OneIn(n/4+2) {
				run = r.Source(Kind(r.IntN(int(Patchwork))), n/4, dim)
			}
			return run()
		},
	}[kind]
}
