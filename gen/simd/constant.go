package simd

import (
	"fmt"
	"hash/crc32"
	"math"
)

// A constant is a vector's bits, in 64-bit words. A single word stands for all of them.
type constant []uint64

func (c constant) word(i int) uint64 { return c[i%len(c)] }

func (c constant) zero() bool { return len(c) == 1 && c[0] == 0 }

// repeats reports whether the constant is one value of the given size, over and over.
func (c constant) repeats(size int) bool {
	return len(c) == 1 && (size == 8 || c[0]>>32 == c[0]&math.MaxUint32)
}

func (c constant) name() string {
	switch {
	case c.repeats(4):
		return fmt.Sprintf("all%08x", uint32(c[0]))
	case c.repeats(8):
		return fmt.Sprintf("all%016x", c[0])
	}
	return fmt.Sprintf("table%08x", crc32.ChecksumIEEE(fmt.Append(nil, []uint64(c))))
}

// F32 is a constant with v in every lane.
func (b *Builder) F32(v float32) Vec { return b.bits(F32, uint64(math.Float32bits(v))) }

// F64 is a constant with v in every lane.
func (b *Builder) F64(v float64) Vec { return b.bits(F64, math.Float64bits(v)) }

// I32 is a constant with v in every lane.
func (b *Builder) I32(v int32) Vec { return b.bits(I32, uint64(uint32(v))) }

// U32 is a constant with v in every lane.
func (b *Builder) U32(v uint32) Vec { return b.bits(U32, uint64(v)) }

// I64 is a constant with v in every lane.
func (b *Builder) I64(v int64) Vec { return b.bits(I64, uint64(v)) }

// Const is a constant of x's kind with v in every lane.
func (x Vec) Const(v float64) Vec { return x.b.bits(x.kind, x.kind.bitsOf(v)) }

// Table is a constant with value(i) in lane i.
func (b *Builder) Table(k Kind, value func(lane int) float64) Vec {
	words := make(constant, b.bytes/8)
	for lane := range b.Lanes(k) {
		bit := 8 * k.size() * lane
		words[bit/64] |= k.bitsOf(value(lane)) << (bit % 64)
	}
	return Vec{b: b, constant: words, kind: k}
}

func (k Kind) bitsOf(v float64) uint64 {
	switch k {
	case F32:
		return uint64(math.Float32bits(float32(v)))
	case F64:
		return math.Float64bits(v)
	case I64:
		return uint64(int64(v))
	}
	return uint64(uint32(int64(v)))
}

func (b *Builder) bits(k Kind, lane uint64) Vec {
	if k.size() == 4 {
		lane |= lane << 32
	}
	return Vec{b: b, constant: constant{lane}, kind: k}
}

// loaded is x's register. A constant is loaded here and now.
func (x Vec) loaded() register {
	if x.constant != nil {
		return x.Var().register
	}
	return x.register
}

// held is x's register. A constant is loaded once, on entry, unless registers run short.
func (x Vec) held() register {
	if x.constant == nil {
		return x.register
	}
	b, name := x.b, x.constant.name()
	if b.held[name] == 0 {
		b.entry = append(b.entry, b.capture(func() { b.held[name] = x.loaded() })...)
		b.holds[b.held[name]] = x.constant
	}
	return b.held[name]
}
