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
			Name: "Widen", Traffic: Traffic{Read: 1, Written: 1}, traits: takesSlices | takesValues,
			Further: []string{"1x256x256 type=float16", "1x256x256 type=bfloat16", "1x256x256 type=int8"},
			Call: func(d *Input) func() {
				values := d.Stored.values()
				return func() { kernels.Widen(d.Out, values) }
			},
			Plain:     func(d *Input) func() { return func() { d.Stored.plainWiden(d.Out, 0) } },
			reference: func(d *wide) { copy(d.Out, d.X) },
		},
		toHalves("ToFloat16", Float16, shape, kernels.ToFloat16, generic.ToFloat16, plainToFloat16),
		toHalves("ToBFloat16", BFloat16, shape, kernels.ToBFloat16, generic.ToBFloat16, plainToBFloat16),
		{
			Name: "ToInt8", Shapes: []Shape{shape}, Further: []string{"1x256x256 block=32"},
			Traffic: Traffic{Read: 1, Written: 1}, traits: takesSlices | narrowing | quantising,
			Call: Quantising(kernels.ToInt8), Plain: Quantising(plainToInt8),
			reference: func(d *wide) {
				single := &Input{Case: d.Case, X: convert(make([]float32, len(d.X)), d.X), Out: make([]float32, len(d.X))}
				Quantising(generic.ToInt8)(single)()
				convert(d.Out, single.Out)
			},
		},
	}
}

type narrower func(dst []uint16, x []float32) []uint16

// Narrowing binds a function that writes 16-bit values. Only its first call widens them into Out, to be checked.
func Narrowing(to Stored, narrow narrower) Binder[float32] {
	return func(d *Input) func() {
		result, unread := Storage[float32]{Type: to, Halves: make([]uint16, len(d.X))}, d.Out
		return func() {
			narrow(result.Halves, d.X)
			result.plainWiden(unread, 0)
			unread = nil
		}
	}
}

func toHalves(name string, to Stored, shape Shape, fast, exact, plain narrower) *Kernel {
	return &Kernel{
		Name: name, Shapes: []Shape{shape}, Traffic: Traffic{Read: 1, Written: 1}, traits: takesSlices | narrowing,
		Call: Narrowing(to, fast), Plain: Narrowing(to, plain),
		reference: func(d *wide) {
			x := convert(make([]float32, len(d.X)), d.X)
			result := Storage[float32]{Type: to, Halves: exact(nil, x)}
			result.plainWiden(x, 0)
			convert(d.Out, x)
		},
	}
}

// Quantising binds a function that writes int8. Only its first call writes Out, to be checked: each value plus its distance
// from what was stored. That is the same whichever way a near tie is rounded.
func Quantising(quantise func(dst []int8, scales, x []float32) []int8) Binder[float32] {
	return func(d *Input) func() {
		result := Storage[float32]{Type: Int8, Quants: make([]int8, len(d.X)), Scales: make([]float32, len(d.X)/d.blockSize())}
		unread := d.Out
		return func() {
			quantise(result.Quants, result.Scales, d.X)
			result.plainWiden(unread, 0)
			for i, stored := range unread {
				unread[i] = d.X[i] + max(stored-d.X[i], d.X[i]-stored)
			}
			unread = nil
		}
	}
}

// The plain conversions handle finite values that fit, which is all that the cases hold.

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

func plainToInt8(dst []int8, scales, x []float32) []int8 {
	size := len(x) / len(scales)
	for b := range scales {
		x, dst := x[b*size:][:size], dst[b*size:][:size]
		var top float32
		for _, v := range x {
			if magnitude := math.Float32frombits(math.Float32bits(v) &^ (1 << 31)); magnitude > top {
				top = magnitude
			}
		}
		scale := top / math.MaxInt8
		if scales[b] = scale; scale == 0 {
			clear(dst)
			continue
		}
		for i, v := range x {
			dst[i] = int8(math.RoundToEven(float64(v / scale)))
		}
	}
	return dst
}
