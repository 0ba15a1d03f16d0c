// Neon estimates the cycles of the NEON inner loops with llvm-mca, for those who have no Arm machine.
// The figures are static: every load hits the first cache, and no rare branch is taken.
//
//	go run ./bench/neon -cpu neoverse-v1 -run 'power|ema'
//
// It needs llvm-objdump and llvm-mca, as in Debian's llvm-19.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/wavg/wavg/bench/internal/report"
)

var (
	cpu    = flag.String("cpu", "neoverse-v1", "the `core` to model")
	suffix = flag.String("suffix", "-19", "what follows llvm-mca and llvm-objdump in their names")
	all    = flag.Bool("all", false, "list every inner loop of a function, not only the one with the most vector instructions")
	filter = regexp.MustCompile("")
)

func main() {
	flag.TextVar(filter, "run", filter, "estimate only the functions that match this `regexp`")
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	listing, err := disassemble()
	if err != nil {
		return err
	}
	table := report.NewTable(os.Stdout, "loop", "instructions", "vector", "spills", "cycles", "busiest pipe", "busy")
	for _, f := range functions(listing) {
		if !filter.MatchString(f.name) {
			continue
		}
		loops := f.innerLoops()
		if !*all {
			loops = largest(loops)
		}
		for _, l := range loops {
			cycles, least, err := estimate(l)
			if err != nil {
				return err
			}
			table.Row(fmt.Sprintf("%s+%#x", f.name, l[0].address-f.code[0].address), strconv.Itoa(len(l)), strconv.Itoa(l.vectorInstructions()), strconv.Itoa(l.spills()),
				report.Figure(cycles), report.Figure(least), fmt.Sprintf("%.0f%%", 100*least/cycles))
		}
	}
	return table.Flush()
}

// disassemble builds the benchmark, which calls every kernel, for arm64.
func disassemble() ([]byte, error) {
	folder, err := os.MkdirTemp("", "neon")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	binary := filepath.Join(folder, "bench")
	build := exec.Command("go", "build", "-o", binary, "github.com/wavg/wavg/bench")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64")
	if _, err := output(build); err != nil {
		return nil, err
	}
	return output(exec.Command("llvm-objdump"+*suffix, "--disassemble", "--no-show-raw-insn", binary))
}

// estimate gives the cycles of one round, and those of its busiest pipe. Far fewer of the second mean that it waits on latency.
func estimate(l code) (cycles, least float64, err error) {
	mca := exec.Command("llvm-mca"+*suffix, "-mtriple=aarch64", "-mcpu="+*cpu, "-iterations=200", "-json")
	mca.Stdin = strings.NewReader(l.String())
	text, err := output(mca)
	if err != nil {
		return 0, 0, err
	}
	var result struct {
		CodeRegions [1]struct {
			SummaryView          struct{ TotalCycles, Iterations, BlockRThroughput float64 }
			ResourcePressureView struct {
				ResourcePressureInfo []struct{ ResourceUsage float64 }
			}
		}
	}
	err = json.Unmarshal(text, &result)
	summary := result.CodeRegions[0].SummaryView
	least = summary.BlockRThroughput
	for _, pipe := range result.CodeRegions[0].ResourcePressureView.ResourcePressureInfo {
		least = max(least, pipe.ResourceUsage)
	}
	return summary.TotalCycles / summary.Iterations, least, err
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	return cmd.Output()
}
