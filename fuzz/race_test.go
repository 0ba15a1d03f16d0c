//go:build race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/wavg/wavg/kernels"
)

// TestRaceDetectorSeesEverySlice races on purpose, so it does that in a child, which the detector fails.
func TestRaceDetectorSeesEverySlice(t *testing.T) {
	const child, finished = "WAVG_RACE_CHILD", "raced on every slice"
	if os.Getenv(child) != "" {
		for _, k := range chosen(t) {
			r := recipe{seed: 1, count: 1, length: 4, dim: 40, values: positive}
			k.raceOnEachSlice(r)
			for _, r := range k.onViews([]recipe{r, r, r, r}, 1) {
				k.raceOnEachSlice(r)
			}
		}
		fmt.Println(finished)
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-kernel="+*only)
	cmd.Env = append(os.Environ(), child+"=1", "GORACE=suppress_equal_stacks=0 suppress_equal_addresses=0 atexit_sleep_ms=0")
	out, err := cmd.Output()
	if !strings.Contains(string(out), finished) {
		t.Fatalf("the child did not finish: %v\n%s", err, out)
	}
	for _, missed := range regexp.MustCompile("unseen: .*").FindAll(out, -1) {
		t.Errorf("%s", missed)
	}
}

// raceOnEachSlice has another goroutine write each input, and read each output, with nothing to order it before the call.
func (k *kernel) raceOnEachSlice(r recipe) {
	r.masking = unmasked
	p := k.problem(r)
	if k.family != loose { // a mask that keeps everything, so that every slice is read
		p.keep, p.maskType = filled(p.count*p.length, true), (float32Flags+maskType(r.seed))%int32Lengths
	}
	fill(p.side, 1) // a weight of 0 would skip its position too
	p.inPlace, p.nilDst, p.skipSecond, p.cuts = false, false, false, p.cuts[max(0, len(p.cuts)-1):]
	for target := 0; ; target++ {
		m, slices := onHeap(0), 0
		m.placed = func(slice []byte, mode access) {
			if slices++; slices-1 == target {
				go touch(slice, mode)
				time.Sleep(time.Millisecond)
			}
		}
		before := runtime.RaceErrors()
		if _, err := k.call(p, m); err != nil {
			panic(err)
		}
		if target == slices {
			return
		}
		for wait := 0; runtime.RaceErrors() == before && wait < 1000; wait++ {
			time.Sleep(time.Millisecond)
		}
		if runtime.RaceErrors() == before {
			fmt.Printf("unseen: slice %d of %v on %s, %v\n", target, k, kernels.Path(), p.view)
		}
	}
}

// touch leaves the bytes as they are.
func touch(slice []byte, mode access) {
	if mode == written {
		runtime.RaceReadRange(unsafe.Pointer(&slice[0]), len(slice))
	} else {
		runtime.RaceWriteRange(unsafe.Pointer(&slice[0]), len(slice))
	}
}
