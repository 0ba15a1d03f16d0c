package main

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/half"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

type storedType int

const (
	floats storedType = iota // a slice of the call's own F
	float16s
	int8sByRow
	bfloat16s
	float32s
	int8sByBlock
	float64s
	int8sUnscaled
	moreFloat16s // keeps the number of types prime to those of sources and groupings
	int8sOneScale
	storedTypes
)

func (s storedType) String() string {
	return [...]string{"F", "float16", "int8 by row", "bfloat16", "float32", "int8 by block", "float64", "int8 unscaled", "float16", "int8 with one scale"}[s]
}

// stackedTypes are mixed in a stack.
var stackedTypes = []storedType{bfloat16s, int8sByBlock, float16s, float32s}

// roundToStored makes the kept values ones that the view's type can hold.
func (p *problem) roundToStored() {
	if len(p.x) == 0 {
		return
	}
	if p.source() != stacked {
		copyKept(p.x, p.view.stored.rounded(p.x, p.keep, p.dim), p.keep)
		return
	}
	for i := range p.count * p.length {
		if row := p.x[i*p.dim:][:p.dim]; p.view.stored != floats && p.view.stored != float64s && p.keeps(0, i) {
			copy(row, stackedTypes[i%len(stackedTypes)].rounded(row, nil, p.dim))
		}
	}
}

func copyKept(dst, src []float32, keep []bool) {
	if keep == nil {
		copy(dst, src)
	}
	for i, kept := range keep {
		if kept {
			copy(part(dst, i, len(keep)), part(src, i, len(keep)))
		}
	}
}

// rounded is x after a round trip through the type. Only the rows that count, all for nil, need be near what they were.
func (s storedType) rounded(x []float32, counts []bool, dim int) []float32 {
	out := slices.Clone(x)
	switch s {
	case float16s, moreFloat16s:
		for i, v := range x {
			out[i] = half.FromFloat16(half.ToFloat16(v))
		}
	case bfloat16s:
		for i, v := range x {
			out[i] = half.FromBFloat16(half.ToBFloat16(v))
		}
	case int8sByRow, int8sByBlock, int8sUnscaled, int8sOneScale:
		q, scales := s.quantised(x, counts, dim)
		for i := range out {
			out[i] = float32(q[i])
		}
		for n, scale := range scales {
			group := part(out, n, len(scales))
			for i := range group {
				group[i] *= scale
			}
		}
	}
	return out
}

// holds reports whether the rows that count are the same after a round trip.
func (s storedType) holds(x []float32, counts []bool, dim int) bool {
	if s == floats || s == float32s || s == float64s {
		return true
	}
	for i, v := range s.rounded(x, counts, dim) {
		if !sameFloat(float64(v), float64(x[i])) && (counts == nil || counts[i/dim]) {
			return false
		}
	}
	return true
}

// quantised gives scales of few bits, whose products are exact, so float32 and float64 see the same values.
// It loses nothing of values that it has rounded before, or of some of them.
func (s storedType) quantised(x []float32, counts []bool, dim int) (q []int8, scales []float32) {
	group := len(x)
	if s == int8sByRow || s == int8sByBlock {
		group = dim
	}
	for _, block := range []int{32, 16, 5, 3, 2} {
		if s == int8sByBlock && group == dim && dim > block && dim%block == 0 {
			group = block
		}
	}
	q = make([]int8, len(x))
	for lo := 0; lo < len(x); lo += group {
		largest, special := 0.0, false
		for i := lo; i < lo+group; i++ {
			if v := math.Abs(float64(x[i])); !finite(v) {
				special = s == int8sByRow || s == int8sByBlock
			} else if v > largest && (counts == nil || counts[i/dim]) {
				largest = v
			}
		}
		const unit = 77
		_, exp := math.Frexp(largest / (unit * 128))
		scale := math.Ldexp(unit, max(exp, -149))
		if special {
			scale = inf
		} else if s == int8sUnscaled {
			scale = 1
		}
		for i, v := range x[lo : lo+group] {
			switch v := float64(v); {
			case special && (v > 0 || v < 0):
				q[lo+i] = int8(math.Copysign(1, v))
			case finite(v):
				q[lo+i] = int8(max(-128, min(v/scale, 127)))
			}
		}
		scales = append(scales, float32(scale))
	}
	if s == int8sUnscaled {
		return q, nil
	}
	return q, scales
}

// store places x as the given type, or as float32 if a test has since changed it into what that cannot hold.
func (c *call[F]) store(x []float32, counts []bool, dim int, s storedType) generic.Values[F] {
	if !s.holds(x, counts, dim) {
		s = float32s
	}
	if s == floats {
		if s = float32s; unsafe.Sizeof(F(0)) == 8 {
			s = float64s
		}
	}
	switch s {
	case float32s:
		return typedOrBytes(c, x, generic.Float32[F, float32], generic.Float32[F, byte])
	case float64s:
		return typedOrBytes(c, widened(x), generic.Float64[F, float64], generic.Float64[F, byte])
	case float16s, moreFloat16s:
		return typedOrBytes(c, generic.ToFloat16[uint16](nil, x), generic.Float16[F, uint16], generic.Float16[F, byte])
	case bfloat16s:
		return typedOrBytes(c, generic.ToBFloat16[uint16](nil, x), generic.BFloat16[F, uint16], generic.BFloat16[F, byte])
	}
	q, narrow := s.quantised(x, counts, dim)
	scales := place(c.memory, convert[F](narrow), readOnly)
	return typedOrBytes(c, q, func(q []int8) generic.Values[F] { return generic.Int8(q, scales) }, func(q []byte) generic.Values[F] { return generic.Int8(q, scales) })
}

// typedOrBytes places bytes at any alignment.
func typedOrBytes[E any, F generic.Float](c *call[F], x []E, typed func([]E) generic.Values[F], ofBytes func([]byte) generic.Values[F]) generic.Values[F] {
	if !c.view.asBytes {
		return typed(place(c.memory, x, readOnly))
	}
	encoded, err := binary.Append([]byte{}, binary.LittleEndian, x)
	if err != nil {
		panic(err)
	}
	return ofBytes(place(c.memory, encoded, readOnly))
}

func bytesOf[E any](s []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
}

func drawStored(p *problem) {
	p.view = view{stored: storedType(p.random.IntN(int(storedTypes))), asBytes: p.oneIn(2)}
	p.inPlace = false
	p.roundToStored()
}

func expectWiden(p *problem) expectations {
	return expectations{p.eachElement(func(i int) expectation { return oracle.Exactly(float64(p.x[i])) })}
}

func runWiden[F generic.Float](c *call[F]) {
	c.returned(either(c, kernels.Widen, generic.Widen[F])(c.mapped(), c.store(c.x, nil, c.dim, c.view.stored)))
}

// drawTies puts many values on or beside the middle between two of a 16-bit type.
func drawTies(format oracle.Format) func(*problem) {
	return func(p *problem) {
		middle := uint32(1) << (22 - format.MantissaBits)
		for i, x := range p.x {
			if p.oneIn(4) {
				p.x[i] = math.Float32frombits(math.Float32bits(x)&^(2*middle-1) + middle - 1 + uint32(p.random.IntN(3)))
			}
		}
	}
}

func expectNarrowed(format oracle.Format) func(*problem) expectations {
	return func(p *problem) expectations {
		return expectations{p.eachElement(func(i int) expectation { return oracle.Exactly(format.Nearest(float64(p.x[i]))) })}
	}
}

func runNarrowing[F generic.Float](format oracle.Format, ofKernels func([]uint16, []float32) []uint16, ofGeneric func([]uint16, []F) []uint16) func(*call[F]) {
	return func(c *call[F]) {
		values := make([]F, len(c.x))
		for i, bits := range either(c, ofKernels, ofGeneric)(place(c.memory, make([]uint16, len(c.x)), written), c.values()) {
			values[i] = F(format.Value(bits))
		}
		c.returned(values)
	}
}
