//go:build !(amd64 || arm64) || purego || noasm

package isa

func simd() []Path { return nil }

func faultsOnMaskedLanes() bool { return false }
