//go:build !purego && !noasm

package isa

import (
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"
)

// simd asks two libraries, since only x/sys/cpu honours GODEBUG=cpu.*.
func simd() []Path {
	x86 := &cpu.X86
	if !cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.POPCNT) || !x86.HasAVX || !x86.HasAVX2 || !x86.HasFMA {
		return nil
	}
	if !cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL) ||
		!x86.HasAVX512 || !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512BW || !x86.HasAVX512VL {
		return []Path{{AVX2}}
	}
	return []Path{{AVX512}, {AVX2}}
}
