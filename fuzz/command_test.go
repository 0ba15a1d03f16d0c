package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/wavg/wavg/kernels"
)

func runCommand(k *kernel, args string) (status int, output string) {
	var out strings.Builder
	status = command([]*kernel{k}, strings.Fields(args), &out, &out)
	return status, out.String()
}

// faultyMean is Mean, but on the best path its first output is too large by 3 parts in 10,000, in the problems that hit picks.
func faultyMean(hit func(*problem) bool) *kernel {
	faulty := *named("Mean")
	faulty.run32 = func(c *call[float32]) {
		named("Mean").run32(c)
		if c.toKernels && kernels.Path() == kernels.Paths()[0] && hit(c.problem) && len(c.outputs[0]) > 0 {
			c.outputs[0][0] *= 1.0003
		}
	}
	return &faulty
}

func TestCommandFindsAPlantedFaultAndRepeatsIt(t *testing.T) {
	faulty := faultyMean(func(p *problem) bool { return p.length == 11 }) // no digest has this length
	status, output := runCommand(faulty, "-time 1h")                      // it ends once every kernel has failed
	failure := regexp.MustCompile(`(?s)FAIL Mean on [^\n]*path ` + kernels.Paths()[0] + `.*repeat with: (-kernel Mean -seed \d+)\n`).FindStringSubmatch(output)
	if status != 1 || failure == nil {
		t.Fatalf("status %d, want 1 and a kernel, a path and a seed in:\n%s", status, output)
	}
	if status, output = runCommand(faulty, failure[1]); status != 1 || !strings.Contains(output, failure[0]) {
		t.Errorf("%s gives status %d, want 1 and the same failure in:\n%s", failure[1], status, output)
	}
	if status, output = runCommand(named("Mean"), failure[1]); status != 0 {
		t.Errorf("without the fault, %s gives status %d:\n%s", failure[1], status, output)
	}
}

func TestCommandChecksTheDigests(t *testing.T) {
	if len(simdPaths()) == 0 {
		t.Skip("no SIMD path")
	}
	faulty := faultyMean(func(p *problem) bool { return p.length == 70001 })
	if status, output := runCommand(faulty, "-time 1ns"); status != 1 || !strings.Contains(output, "FAIL Mean on path "+simdPaths()[0]+": the digest") {
		t.Errorf("status %d, want 1 and a wrong digest in:\n%s", status, output)
	}
}

func TestCommandRefusesBadArguments(t *testing.T) {
	for _, args := range []string{"-time 0s", "-workers 0", "-kernel Nothing", "-kernel (", "-seed -1", "Mean"} {
		if status, output := runCommand(named("Mean"), args); status != 2 || output == "" {
			t.Errorf("%s gives status %d and %q, want 2 and the reason", args, status, output)
		}
	}
}
