package main

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/half"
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
		copyKept(p.x, p.rounded(p.view.stored, p.x, p.keep), p.keep)
		return
	}
	for i := range p.count * p.length {
		if row := p.x[i*p.dim:][:p.dim]; p.view.stored != floats && p.view.stored != float64s && p.keeps(0, i) {
			copy(row, p.rounded(stackedTypes[i%len(stackedTypes)], row, nil))
		}
	}
}

func copyKept(dst, src []float64, keep []bool) {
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
func (p *problem) rounded(s storedType, x []float64, counts []bool) []float64 {
	out := slices.Clone(x)
	switch s {
	case float32s:
		out = convert[float64](convert[float32](x))
	case float16s, moreFloat16s:
		for i, v := range x {
			out[i] = float64(half.FromFloat16(half.ToFloat16(float32(v))))
		}
	case bfloat16s:
		for i, v := range x {
			out[i] = float64(half.FromBFloat16(half.ToBFloat16(float32(v))))
		}
	case int8sByRow, int8sByBlock, int8sUnscaled, int8sOneScale:
		q, scales := p.quantised(s, x, counts)
		out = make([]float64, len(q))
		for i := range out {
			out[i] = float64(q[i])
		}
		for n, scale := range scales {
			group := part(out, n, len(scales))
			for i := range group {
				group[i] = p.round(group[i] * scale)
			}
		}
		out = p.withoutOtherChannels(out)
	}
	return out
}

// holds reports whether the rows that count are the same after a round trip.
func (p *problem) holds(s storedType, x []float64, counts []bool) bool {
	if s == floats || s == float64s {
		return true
	}
	for i, v := range p.rounded(s, x, counts) {
		if !sameFloat(v, x[i]) && (counts == nil || counts[i/p.dim]) {
			return false
		}
	}
	return true
}

// quantised gives scales of few bits, whose products are exact, so float32 and float64 see the same values.
// Its rows have the channels that the view takes away, and a block may straddle their border. It loses nothing of values that it has rounded before, or of some of them.
func (p *problem) quantised(s storedType, x []float64, counts []bool) (q []int8, scales []float64) {
	x = p.withOtherChannels(x, 0)
	group, dim := len(x), p.stride()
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
			if v := math.Abs(x[i]); !arith.IsFinite(v) {
				special = s == int8sByRow || s == int8sByBlock
			} else if v > largest && (counts == nil || counts[i/dim]) {
				largest = v
			}
		}
		const unit = 77
		_, exp := math.Frexp(largest / (unit * 128))
		scale := math.Ldexp(unit, max(exp, p.precision.LeastExponent()))
		if special {
			scale = inf
		} else if s == int8sUnscaled {
			scale = 1
		}
		for i, v := range x[lo : lo+group] {
			switch {
			case special && (v > 0 || v < 0):
				q[lo+i] = int8(math.Copysign(1, v))
			case arith.IsFinite(v):
				q[lo+i] = int8(max(-128, min(v/scale, 127)))
			}
		}
		scales = append(scales, scale)
	}
	if s == int8sUnscaled {
		return q, nil
	}
	return q, scales
}

// store places x as the given type, or as F if that type cannot hold it.
func (c *call[F]) store(x []float64, counts []bool, s storedType) generic.Values[F] {
	if s == floats || !c.holds(s, x, counts) {
		if s = float32s; unsafe.Sizeof(F(0)) == 8 {
			s = float64s
		}
	}
	wide := c.withOtherChannels(x, nan)
	switch s {
	case float32s:
		return typedOrBytes(c, convert[float32](wide), generic.Float32[F, float32], generic.Float32[F, byte])
	case float64s:
		return typedOrBytes(c, wide, generic.Float64[F, float64], generic.Float64[F, byte])
	case float16s, moreFloat16s:
		return typedOrBytes(c, generic.ToFloat16[uint16](nil, convert[float32](wide)), generic.Float16[F, uint16], generic.Float16[F, byte])
	case bfloat16s:
		return typedOrBytes(c, generic.ToBFloat16[uint16](nil, convert[float32](wide)), generic.BFloat16[F, uint16], generic.BFloat16[F, byte])
	}
	q, narrow := c.quantised(s, x, counts)
	scales := place(c.memory, convert[F](narrow), readOnly)
	return typedOrBytes(c, q, func(q []int8) generic.Values[F] { return generic.Int8(q, scales) }, func(q []byte) generic.Values[F] { return generic.Int8(q, scales) })
}

// typedOrBytes places bytes at any alignment. What follows the last wanted channel is not there to be read.
func typedOrBytes[E any, F generic.Float](c *call[F], x []E, typed func([]E) generic.Values[F], ofBytes func([]byte) generic.Values[F]) generic.Values[F] {
	unread := min(c.view.narrowing.after, len(x))
	if !c.view.asBytes {
		return typed(placeCut(c.memory, x, unread, readOnly))
	}
	encoded, err := binary.Append([]byte{}, binary.LittleEndian, x)
	if err != nil {
		panic(err)
	}
	return ofBytes(placeCut(c.memory, encoded, unread*int(unsafe.Sizeof(x[0])), readOnly))
}
