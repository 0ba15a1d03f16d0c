package main

import (
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"

	"github.com/wavg/wavg/bench/internal/workload"
)

// widener converts stored values with simd, or is nil for a type that no Go peer converts.
func widener(d *input) workload.Widener[float32] {
	switch s := &d.Stored; d.Type {
	case workload.Float16:
		return func(dst []float32, start int) { f16.ToFloat32Slice(dst, s.Halves[start:][:len(dst)]) }
	case workload.Int8:
		block := len(s.Quants) / len(s.Scales)
		return func(dst []float32, start int) {
			for ; len(dst) > 0; dst, start = dst[block:], start+block {
				i8.Dequantize(dst[:block], s.Quants[start:][:block], s.Scales[start/block], 0)
			}
		}
	}
	return nil
}

// eachItem is workload.EachItem with the fastest conversion that the peers have.
func eachItem[F float](d *data[F], do func(*item[F])) func() {
	if single, ok := any(d).(*input); ok && widener(single) != nil {
		return workload.EachWidened(d, any(widener(single)).(workload.Widener[F]), do)
	}
	return workload.EachItem(d, do)
}

func widenAll(d *input) func() {
	widen := widener(d)
	if widen == nil {
		return nil
	}
	return func() { widen(d.Out, 0) }
}

var toFloat16 = workload.Narrowing(workload.Float16, func(dst []uint16, x []float32) []uint16 {
	f16.FromFloat32Slice(dst, x)
	return dst
})

var toInt8 = workload.Quantising(func(dst []int8, scales, x []float32) []int8 {
	size := len(x) / len(scales)
	for b := range scales {
		block := x[b*size:][:size]
		scales[b] = f32.MaxAbs(block) / 127
		i8.Quantize(dst[b*size:], block, scales[b], 0)
	}
	return dst
})
