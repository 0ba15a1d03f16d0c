// Package isa names the instruction sets that the loops are generated for, and finds those that this machine has.
package isa

// Path is an instruction set, or plain Go. It is a struct so that no code outside the module can spell one.
type Path struct{ ID ID }

// ID tells the paths apart.
type ID uint32

// The paths.
const (
	Generic ID = iota
	AVX2
	AVX512
	NEON
)

// SIMD reports whether the path runs assembly.
func (p Path) SIMD() bool { return p.ID != Generic }

func (p Path) String() string {
	return [...]string{Generic: "generic", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}[p.ID]
}

// Supported lists the paths that this machine can run, best first.
func Supported() []Path { return append(simd(), Path{Generic}) }

// Default is the path that a program starts on: the best that the machine runs safely.
func Default() Path {
	if faultsOnMaskedLanes() {
		return Path{Generic}
	}
	return Supported()[0]
}

// Narrowed is AVX2 in place of AVX-512, which implies it, for work that cannot fill the wider registers. Other paths stay.
func (p Path) Narrowed() Path {
	if p.ID == AVX512 {
		p.ID = AVX2
	}
	return p
}
