package workload

import (
	"math"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

func conversionKernels() []*Kernel {
	shape := Sequences(1, 256, 256)
	return []*Kernel{
		{
			Name: "Widen", Traffic: Traffic{Read: 1, Written: 1}, traits: takesNoMask | takesValues,
			Further: []Case{{Shape: shape, Type: Float16}, {Shape: shape, Type: BFloat16}, {Shape: shape, Type: Int8}},
			Call: func(d *Input) func() {
				values := d.Stored.values()
				return func() { kernels.Widen(d.Out, values) }
			},
			Plain:     func(d *Input) func() { return func() { d.Stored.plainWiden(d.Out, 0) } },
			reference: func(d *wide) { copy(d.Out, d.X) },
		},
		narrowing("ToFloat16", Float16, shape, kernels.ToFloat16, generic.ToFloat16, plainToFloat16),
		narrowing("ToBFloat16", BFloat16, shape, kernels.ToBFloat16, generic.ToBFloat16, plainToBFloat16),
	}
}

type narrower func(dst []uint16, x []float32) []uint16

// Narrowing binds a function that writes 16-bit values. Only its first call widens them into Out, to be checked.
func Narrowing(to Stored, narrow narrower) Binder {
	return func(d *Input) func() {
		result, unread := Storage{Type: to, Halves: make([]uint16, len(d.X))}, d.Out
		return func() {
			narrow(result.Halves, d.X)
			result.plainWiden(unread, 0)
			unread = nil
		}
	}
}

func narrowing(name string, to Stored, shape Shape, fast, exact, plain narrower) *Kernel {
	return &Kernel{
		Name: name, Shapes: []Shape{shape}, Traffic: Traffic{Read: 1, Written: 1}, traits: takesNoMask,
		Call: Narrowing(to, fast), Plain: Narrowing(to, plain),
		reference: func(d *wide) {
			x := convert(make([]float32, len(d.X)), d.X)
			result := Storage{Type: to, Halves: exact(nil, x)}
			result.plainWiden(x, 0)
			convert(d.Out, x)
		},
	}
}

// The plain conversions handle finite values that fit, which is all that the cases hold.

// plainWiden fills dst with the values from start on.
func (s *Storage) plainWiden(dst []float32, start int) {
	switch s.Type {
	case Float32:
		copy(dst, s.Floats[start:])
	case Float16:
		for i, h := range s.Halves[start:][:len(dst)] {
			dst[i] = math.Float32frombits(uint32(h&0x8000)<<16|uint32(h&0x7fff)<<13) * 0x1p112
		}
	case BFloat16:
		for i, h := range s.Halves[start:][:len(dst)] {
			dst[i] = math.Float32frombits(uint32(h) << 16)
		}
	case Int8:
		for ; len(dst) > 0; dst, start = dst[s.block:], start+s.block {
			scale := s.Scales[start/s.block]
			for i, q := range s.Quants[start:][:s.block] {
				dst[i] = float32(q) * scale
			}
		}
	}
}

func plainToFloat16(dst []uint16, x []float32) []uint16 {
	for i, v := range x {
		bits := math.Float32bits(v)
		sign, size := bits>>16&0x8000, bits&^(1<<31)
		if size < 113<<23 { // adding 0.5 rounds to a multiple of the smallest float16
			dst[i] = uint16(sign | math.Float32bits(math.Float32frombits(size)+0.5)&0x7ff)
		} else {
			dst[i] = uint16(sign | (size-112<<23+0xfff+size>>13&1)>>13)
		}
	}
	return dst
}

func plainToBFloat16(dst []uint16, x []float32) []uint16 {
	for i, v := range x {
		bits := math.Float32bits(v)
		dst[i] = uint16((bits + 0x7fff + bits>>16&1) >> 16)
	}
	return dst
}
