//go:build !purego && !noasm

package isa

import (
	"os"
	"strings"
)

// simd asks only whether GODEBUG has turned NEON off. Every arm64 CPU has it,
// though feature detection reports it missing on systems that it cannot query.
func simd() []Path {
	on := true
	for setting := range strings.SplitSeq(os.Getenv("GODEBUG"), ",") {
		if name, value, _ := strings.Cut(setting, "="); name == "cpu.asimd" || name == "cpu.all" {
			on = value != "off"
		}
	}
	if !on {
		return nil
	}
	return []Path{{NEON}}
}

func faultsOnMaskedLanes() bool { return false }
