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

// faultsOnMaskedLanes reports whether this is QEMU's emulator. Unlike any CPU it reads the lanes that VMASKMOVPS leaves out,
// and so crashes on a slice that ends where the heap does. QEMU on KVM runs on the real CPU, and goes by KVM's name.
func faultsOnMaskedLanes() bool { return cpuid.CPU.HypervisorVendorID == cpuid.QEMU }
