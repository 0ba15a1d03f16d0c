package main

import (
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/i8"

	"github.com/wavg/wavg/bench/internal/workload"
)

// widener converts stored values with simd, or is nil for a type that no Go peer converts.
func widener(d *input) workload.Widener {
	switch s := &d.Stored; d.Type {
	case workload.Float16:
		return func(dst vector, start int) { f16.ToFloat32Slice(dst, s.Halves[start:][:len(dst)]) }
	case workload.Int8:
		block := len(s.Quants) / len(s.Scales)
		return func(dst vector, start int) {
			for ; len(dst) > 0; dst, start = dst[block:], start+block {
				i8.Dequantize(dst[:block], s.Quants[start:][:block], s.Scales[start/block], 0)
			}
		}
	}
	return nil
}

// eachItem is workload.EachItem with the fastest conversion that the peers have.
func eachItem(d *input, do func(*item)) func() {
	if widen := widener(d); widen != nil {
		return workload.EachWidened(d, widen, do)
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

var toFloat16 = workload.Narrowing(workload.Float16, func(dst []uint16, x vector) []uint16 {
	f16.FromFloat32Slice(dst, x)
	return dst
})
