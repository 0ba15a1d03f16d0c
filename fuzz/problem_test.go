package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/wavg/wavg/internal/oracle"
)

// recipe is what the fuzzer varies. Every recipe yields a legal call, the same on every machine.
type recipe struct {
	seed               uint64 // decides whatever the other fields leave open
	count, length, dim int
	values             valueKind
	masking            maskPattern
	choice             uint8  // among the kernel's notable coefficients, or beyond them a random one
	raw                []byte // float32 bits to plant in the inputs
}

// problem holds the arguments of one call. A kernel's draw function fills those that it takes.
type problem struct {
	recipe
	oracle.Arithmetic
	random *rand.Rand

	x        []float32
	keep     []bool // nil for no mask
	maskType maskType
	side     []float32   // weights, scores or variances, item by item
	tensors  [][]float32 // further inputs that belong to no item
	ids      []int32

	coefficient float64   // p, temperature or decay
	settings    []float64 // further coefficients
	n           int       // window, step or period
	variant     int       // the kernel's options, as bits
	cuts        []int     // where a stream or a list of tensors is divided

	inPlace, nilDst, skipSecond bool
	threads                     int
}

func (k *kernel) problem(r recipe) *problem {
	if k.reshape != nil {
		k.reshape(&r)
	}
	r.values %= valueKinds
	r.masking %= maskPatterns
	random := rand.New(rand.NewPCG(r.seed, 0))
	p := &problem{
		recipe: r, random: random,
		inPlace: random.IntN(3) == 0, nilDst: random.IntN(8) == 0, skipSecond: random.IntN(4) == 0,
		threads:    2 + random.IntN(7),
		Arithmetic: oracle.Arithmetic{Big: r.count*r.length*r.dim <= 300},
	}
	p.x = p.draw(r.values, r.count*r.length*r.dim)
	k.draw(p)
	if k.family != loose {
		p.drawMask()
	}
	return p
}

func (p *problem) String() string {
	s := fmt.Sprintf("%d×%d×%d, coefficient %v %v, n %d, variant %d, cuts %v, in place %t, mask type %d\n\t%#v\n\tx %s",
		p.count, p.length, p.dim, p.coefficient, p.settings, p.n, p.variant, p.cuts, p.inPlace, p.maskType, p.recipe, head(p.x))
	if p.keep != nil {
		s += "\n\tkeep " + head(p.keep)
	}
	if p.side != nil {
		s += "\n\tside " + head(p.side)
	}
	if p.ids != nil {
		s += "\n\tids " + head(p.ids)
	}
	for _, tensor := range p.tensors {
		s += "\n\ttensor " + head(tensor)
	}
	return s
}

func head[E any](s []E) string {
	const most = 40
	if len(s) > most {
		return fmt.Sprint(s[:most], "…")
	}
	return fmt.Sprint(s)
}

func (p *problem) oneIn(n int) bool { return p.random.IntN(n) == 0 }

// uniform is a multiple of 2⁻²⁴ in [0, 1). Its products with small constants are exact, so fusing cannot change a draw.
func (p *problem) uniform() float64 { return float64(p.random.Float32()) }

// magnitude is spread evenly over the binades from 2^lo to 2^hi.
func (p *problem) magnitude(lo, hi int) float64 {
	return math.Ldexp(1+float64(p.random.IntN(1<<23))/(1<<23), lo+p.random.IntN(hi-lo))
}

func anyOf[E any](p *problem, options ...E) E { return options[p.random.IntN(len(options))] }

// choose picks the notable value that the recipe names, or else the other.
func choose[E any](p *problem, other E, notable ...E) E {
	if i := int(p.choice) % (len(notable) * 3 / 2); i < len(notable) {
		return notable[i]
	}
	return other
}

type valueKind uint8

const (
	centred valueKind = iota
	positive
	rectified // half zeros, as after a ReLU
	offset    // near 300, varying by 0.08
	tied      // a few small integers
	constant
	spread     // over forty binades
	absorbed   // ones, then terms that a float32 sum would lose
	twoLevels  // a constant with rare steps to another, so that rounding errors all point one way
	adjacent   // a few ulps apart
	ramp       // always a new maximum, or always a new minimum
	cancelling // large pairs of opposite sign among ordinary values
	rescaled   // ordinary, times one power of two from anywhere in the range
	anyExponent
	huge
	tiny
	atLimit // a constant at an end of float32's range, or whose square is
	fewSpecials
	manySpecials
	anyBits
	patchwork // runs of the other kinds
	valueKinds
)

var (
	inf       = math.Inf(1)
	nan       = math.NaN()
	minusZero = math.Copysign(0, -1)
	specials  = []float64{nan, inf, -inf, 0, minusZero, 1, -1,
		math.MaxFloat32, -math.MaxFloat32, 0x1p-126, 0x1p-149, -0x1p-149, 1e30, 1e-30}
)

// ordinary reports whether the data is of the kind for which the looser bounds are stated.
func (p *problem) ordinary() bool { return p.values <= constant && len(p.raw) < 4 }

// source yields the values of one kind, for a slice of about n.
func (p *problem) source(kind valueKind, n int) func() float64 {
	level, scale := p.magnitude(-4, 4), math.Ldexp(1, p.random.IntN(262)-138)
	sign := func() float64 { return anyOf(p, 1.0, -1.0) }
	bell := func() float64 { return 2 * (p.uniform() + p.uniform() - p.uniform() - p.uniform()) }
	specialOneIn := func(n int) float64 {
		if p.oneIn(n) {
			return anyOf(p, specials...)
		}
		return bell()
	}
	other, rarity := anyOf(p, p.magnitude(-4, 5), p.magnitude(-30, 30), p.magnitude(-126, 127)), anyOf(p, 2, 16, n/2+1)
	slope, steps := sign()*p.magnitude(-14, 2), 0.0
	limit := sign() * anyOf(p, math.MaxFloat32, math.MaxFloat32, 0x1p-126, 0x1p-149, 0x1p64, 0x1p-64)
	var run func() float64
	return [valueKinds]func() float64{
		centred:   bell,
		positive:  func() float64 { return 4*p.uniform() + 0x1p-6 },
		rectified: func() float64 { return max(0, bell()) },
		offset:    func() float64 { return 300 + bell()/16 },
		tied:      func() float64 { return float64(p.random.IntN(5) - 2) },
		constant:  func() float64 { return level },
		spread:    func() float64 { return sign() * p.magnitude(-20, 20) },
		absorbed: func() float64 {
			if steps++; int(steps) <= p.dim || p.oneIn(n+1) {
				return 1
			}
			return 5.9e-8
		},
		twoLevels: func() float64 { return [2]float64{other, level}[min(1, p.random.IntN(rarity))] },
		adjacent:  func() float64 { return other * (1 + float64(p.random.IntN(8))*0x1p-23) },
		ramp:      func() float64 { steps++; return level + float64(slope*steps) },
		cancelling: func() float64 {
			phase := int(steps) % 4
			if steps++; phase == 0 {
				other = p.magnitude(0, 100)
			}
			return [4]float64{other, bell(), -other, bell()}[phase]
		},
		rescaled:     func() float64 { return scale * bell() },
		anyExponent:  func() float64 { return sign() * p.magnitude(-149, 128) },
		huge:         func() float64 { return sign() * min(p.magnitude(125, 129), math.MaxFloat32) },
		tiny:         func() float64 { return sign() * p.magnitude(-149, -118) },
		atLimit:      func() float64 { return limit },
		fewSpecials:  func() float64 { return specialOneIn(n/3 + 1) },
		manySpecials: func() float64 { return specialOneIn(3) },
		anyBits:      func() float64 { return float64(math.Float32frombits(p.random.Uint32())) },
		patchwork: func() float64 {
			if run == nil || p.oneIn(n/4+2) {
				run = p.source(valueKind(p.random.IntN(int(patchwork))), n/4)
			}
			return run()
		},
	}[kind]
}

func (p *problem) draw(kind valueKind, n int) []float32 {
	x, next := make([]float32, n), p.source(kind, n)
	for i := range x {
		x[i] = float32(next())
	}
	if kind >= spread && p.oneIn(3) {
		dropSigns(x)
	}
	if n > 0 && (p.x == nil || p.oneIn(2)) {
		for raw := p.raw; len(raw) >= 4; raw = raw[4:] {
			x[p.random.IntN(n)] = math.Float32frombits(binary.LittleEndian.Uint32(raw))
		}
	}
	return x
}

// drawBeside draws a second input, which is ordinary if the data is.
func (p *problem) drawBeside(n int) []float32 {
	if p.ordinary() || p.oneIn(3) {
		return p.draw(valueKind(p.random.IntN(int(constant)+1)), n)
	}
	return p.draw(anyOf(p, p.values, valueKind(p.random.IntN(int(valueKinds)))), n)
}

func dropSigns(x []float32) {
	for i, v := range x {
		x[i] = math.Float32frombits(math.Float32bits(v) &^ (1 << 31))
	}
}

func finite(f float64) bool { return f-f == 0 }

func widened(x []float32) []float64 { return convert[float64](x) }
