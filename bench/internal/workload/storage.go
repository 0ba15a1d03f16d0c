package workload

import (
	"cmp"
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// Stored is the type in which a case's values are stored.
type Stored string

// The stored types. A case of Float64 runs through package kernels/f64, and any other through package kernels.
const (
	Float32  Stored = ""
	Float16  Stored = "float16"
	BFloat16 Stored = "bfloat16"
	Int8     Stored = "int8" // with a scale for each Block; without one, for each vector, or each item if Dim is 1
	Float64  Stored = "float64"
)

var storedTypes = []Stored{Float16, BFloat16, Int8, Float64}

// isFloat reports whether Go computes in the type.
func (s Stored) isFloat() bool { return s == Float32 || s == Float64 }

// Size is the bytes of a value.
func (s Stored) Size() int {
	switch s {
	case Float64:
		return 8
	case Float16, BFloat16:
		return 2
	case Int8:
		return 1
	}
	return 4
}

// Storage holds values in one stored type, in the fields which that type needs.
type Storage[F Float] struct {
	Type   Stored
	Floats []F
	Halves []uint16
	Quants []int8
	Scales []F
}

// store encodes x in the case's type, and rounds x to what was stored.
func store[F Float](c Case, x []F) Storage[F] {
	s := Storage[F]{Type: c.Type}
	if c.Type.isFloat() {
		s.Floats = x
		return s
	}
	floats := convert(make([]float32, len(x)), x)
	switch c.Type {
	case Float16:
		s.Halves = kernels.ToFloat16(make([]uint16, c.Offset+len(x))[c.Offset:], floats)
	case BFloat16:
		s.Halves = kernels.ToBFloat16(make([]uint16, c.Offset+len(x))[c.Offset:], floats)
	case Int8:
		scales := make([]float32, len(x)/c.blockSize())
		s.Quants = plainToInt8(make([]int8, c.Offset+len(x))[c.Offset:], scales, floats)
		s.Scales = convert(make([]F, len(scales)), scales)
	}
	s.plainWiden(x, 0) // not kernels.Widen, whose result this checks
	return s
}

// blockSize is the number of int8 values that share a scale.
func (c Case) blockSize() int { return cmp.Or(c.Block, c.vectorSize()) }

func convert[To, From Float](dst []To, x []From) []To {
	for i, v := range x {
		dst[i] = To(v)
	}
	return dst
}

func (s *Storage[F]) values() generic.Values[F] {
	switch s.Type {
	case Float16:
		return generic.Float16[F](s.Halves)
	case BFloat16:
		return generic.BFloat16[F](s.Halves)
	case Int8:
		return generic.Int8(s.Quants, s.Scales)
	case Float64:
		return generic.Float64[F](any(s.Floats).([]float64))
	}
	return generic.Float32[F](any(s.Floats).([]float32))
}

// plainWiden fills dst with the values from start on, which for int8 is where a block starts.
// It handles finite values, which is all that the smaller types hold here.
func (s *Storage[F]) plainWiden(dst []F, start int) {
	switch s.Type {
	case Float32, Float64:
		copy(dst, s.Floats[start:])
	case Float16:
		for i, h := range s.Halves[start:][:len(dst)] {
			dst[i] = F(math.Float32frombits(uint32(h&0x8000)<<16|uint32(h&0x7fff)<<13) * 0x1p112)
		}
	case BFloat16:
		for i, h := range s.Halves[start:][:len(dst)] {
			dst[i] = F(math.Float32frombits(uint32(h) << 16))
		}
	case Int8:
		size := len(s.Quants) / len(s.Scales)
		for block := start / size; len(dst) > 0; block++ {
			n := min(size, len(dst))
			dequantise(dst[:n], s.Quants[block*size:][:n], float32(s.Scales[block]))
			dst = dst[n:]
		}
	}
}

func dequantise[F Float](dst []F, quants []int8, scale float32) {
	for i, q := range quants {
		dst[i] = F(float32(float32(q) * scale))
	}
}
