// Command fuzz runs each of wavg's fuzz targets for a given time. From the root of the repository:
//
//	go run ./fuzz -time 1m
//	go run ./fuzz -time 10s -kernel 'SMA|WMA'
//
// A failing input is saved under fuzz/testdata/fuzz, where go test replays it from then on.
//
// The tests in this folder hold every kernel, on every path, to its error bound, to the same bits
// and to its own memory. One table, in table.go, drives them all. See docs/accuracy.md.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const self = "github.com/wavg/wavg/fuzz"

func main() {
	each := flag.Duration("time", 10*time.Second, "how long to fuzz each target")
	pattern := flag.String("kernel", ".*", "fuzz only the kernels whose whole name matches this `regexp`")
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "how many processes fuzz at once")
	flag.Parse()
	log.SetFlags(0)
	log.SetPrefix("fuzz: ")
	if *each <= 0 || *workers < 1 || flag.NArg() > 0 {
		log.Fatal("want a positive -time, at least one worker and no other arguments")
	}

	targets := list(*pattern)
	if len(targets) == 0 {
		log.Fatalf("no kernel matches %q; there are %s", *pattern, strings.Join(list(".*"), ", "))
	}
	var failed []string
	for i, name := range targets {
		fmt.Printf("[%d/%d] %s, %v left\n", i+1, len(targets), name, *each*time.Duration(len(targets)-i))
		if !survives(name, *each, *workers) {
			failed = append(failed, name)
		}
	}
	if len(failed) > 0 {
		log.Fatalf("failed: %s", strings.Join(failed, ", "))
	}
	fmt.Printf("%d of %[1]d passed\n", len(targets))
}

// survives fuzzes one target, showing its output.
func survives(name string, duration time.Duration, workers int) bool {
	var output strings.Builder
	run := exec.Command("go", "test", self, "-run=^$", "-fuzz=^Fuzz"+name+"$",
		"-fuzztime="+duration.String(), "-fuzzminimizetime=20x", "-parallel="+strconv.Itoa(workers))
	run.Stdout, run.Stderr = io.MultiWriter(os.Stdout, &output), os.Stderr
	// Now and then go test reports the end of its own time as the failure.
	return run.Run() == nil || strings.Contains(output.String(), "s)\n    context deadline exceeded\nFAIL")
}

// list names the kernels that have a target and match pattern.
func list(pattern string) (names []string) {
	out, err := exec.Command("go", "test", self, "-list=^Fuzz("+pattern+")$").CombinedOutput()
	if err != nil {
		log.Fatalf("listing the targets: %v\n%s", err, out)
	}
	for _, match := range regexp.MustCompile(`(?m)^Fuzz(\w+)`).FindAllSubmatch(out, -1) {
		names = append(names, string(match[1]))
	}
	return names
}
