package main

import (
	"encoding/binary"
	"fmt"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/oracle"
)

// problem holds the arguments of one call. A kernel's draw function fills those that it takes.
type problem struct {
	recipe
	oracle.Arithmetic
	random    draw.Random
	precision draw.Precision // which holds every value of x, side, tensors and dy

	x        []float64
	keep     []bool // nil for no mask
	maskType maskType
	view     view
	side     []float64   // weights, scores or variances, item by item
	tensors  [][]float64 // further inputs that belong to no item
	dy       []float64   // the gradient by the result, item by item
	ids      []int32

	coefficient float64   // p, temperature or decay
	settings    []float64 // further coefficients
	n           int       // window, step or period
	heads       int       // how many queries there are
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
	random := draw.New(r.seed)
	random.Precision = k.precision
	p := &problem{
		recipe: r, random: random, precision: k.precision,
		inPlace: random.IntN(3) == 0, nilDst: random.IntN(8) == 0, skipSecond: random.IntN(4) == 0,
		threads: 2 + random.IntN(7),
	}
	p.Big = r.count*r.length*r.dim <= 300
	p.x = p.draw(r.values, r.count*r.length*r.dim)
	k.draw(p)
	if k.precision == draw.Float64 {
		p.Arithmetic = oracle.Arithmetic{Big: true, Float64: true}
	}
	if k.family != loose {
		p.drawMask()
		if r.seed&viewed != 0 {
			k.drawView(p)
		}
	}
	return p
}

func (p *problem) String() string {
	s := fmt.Sprintf("%d×%d×%d, coefficient %v %v, n %d, variant %d, cuts %v, in place %t, mask type %d\n\t%#v\n\tx %s",
		p.count, p.length, p.dim, p.coefficient, p.settings, p.n, p.variant, p.cuts, p.inPlace, p.maskType, p.recipe, head(p.x))
	if p.view != (view{}) {
		s += "\n\tview " + p.view.String()
	}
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
	const most = 12
	if len(s) > most {
		return fmt.Sprint(s[:most], "…")
	}
	return fmt.Sprint(s)
}

func (p *problem) round(x float64) float64      { return p.precision.Round(x) }
func (p *problem) oneIn(n int) bool             { return p.random.OneIn(n) }
func (p *problem) uniform() float64             { return p.random.Uniform() }
func (p *problem) magnitude(lo, hi int) float64 { return p.random.Magnitude(lo, hi) }
func anyOf[E any](p *problem, options ...E) E   { return draw.AnyOf(p.random, options...) }

// choose picks the notable value that the recipe names, or else the other.
func choose[E any](p *problem, other E, notable ...E) E {
	if i := int(p.choice) % (len(notable) * 3 / 2); i < len(notable) {
		return notable[i]
	}
	return other
}

type valueKind = draw.Kind

// The kinds of values that tests ask for by name.
const (
	centred     = draw.Centred
	positive    = draw.Positive
	constant    = draw.Constant
	spread      = draw.Spread
	offset      = draw.Offset
	tied        = draw.Tied
	absorbed    = draw.Absorbed
	fewSpecials = draw.FewSpecials
	valueKinds  = draw.Kinds
)

// ordinary reports whether the data is of the kind for which the looser bounds are stated.
func (p *problem) ordinary() bool { return p.values <= constant && len(p.raw) < 4 }

func (p *problem) draw(kind valueKind, n int) []float64 {
	x, next := make([]float64, n), p.random.Source(kind, n, p.dim)
	for i := range x {
		x[i] = p.round(next())
	}
	if kind >= spread && p.oneIn(3) {
		dropSigns(x)
	}
	if n > 0 && (p.x == nil || p.oneIn(2)) {
		for _, v := range draw.Either(p.precision, decode[float32], decode[float64])(p.raw) {
			x[p.random.IntN(n)] = v
		}
	}
	return x
}

// decode reads as many whole values as raw holds.
func decode[F generic.Float](raw []byte) []float64 {
	values := make([]F, len(raw)/binary.Size(F(0)))
	copy(bytesOf(values), raw)
	return convert[float64](values)
}

// drawBeside draws a second input, which is ordinary if the data is.
func (p *problem) drawBeside(n int) []float64 {
	if p.ordinary() || p.oneIn(3) {
		return p.draw(valueKind(p.random.IntN(int(constant)+1)), n)
	}
	return p.draw(anyOf(p, p.values, valueKind(p.random.IntN(int(valueKinds)))), n)
}
