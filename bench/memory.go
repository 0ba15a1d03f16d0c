package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/wavg/wavg/bench/internal/workload"
)

const gibibyte = 1 << 30

// freeGibibytes is the memory that Linux reports to be available, or a guess on other systems.
func freeGibibytes() float64 {
	info, _ := os.ReadFile("/proc/meminfo") // without it, the scan fails
	_, rest, _ := strings.Cut(string(info), "MemAvailable:")
	var kibibytes float64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 8
	}
	return kibibytes / (gibibyte >> 10)
}

// checkMemory refuses a case that would end the run for lack of memory.
func checkMemory(cases []workload.Case, gibibytes float64) error {
	for _, c := range cases {
		if need := c.Memory() / gibibyte; need > gibibytes {
			return fmt.Errorf("%s needs about %.1f GiB with its float64 reference, and the limit is %.1f GiB; choose a smaller shape or raise -memory", c, need, gibibytes)
		}
	}
	return nil
}
