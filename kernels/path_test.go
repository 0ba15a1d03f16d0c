package kernels_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func TestSetPath(t *testing.T) {
	paths := kernels.Paths()
	if paths[len(paths)-1] != "generic" {
		t.Errorf("Paths is %v, want generic last", paths)
	}
	for _, path := range paths {
		testkit.UsePath(t, path)
		if err := kernels.SetPath("mmx"); err == nil || !strings.Contains(err.Error(), strings.Join(paths, ", ")) {
			t.Errorf("an unknown path gives %v, want an error that lists the known ones", err)
		}
		if got := kernels.Path(); got != path {
			t.Errorf("Path is %q, want %q", got, path)
		}
	}
}

// QEMU's x86 emulator faults on AVX2's partial loads at the end of the heap, which these slices reach as it grows.
func TestDefaultPathIsSafeAtTheEndOfTheHeap(t *testing.T) {
	if os.Getenv("WAVG_PATH") != "" {
		t.Skip("the path is not the default")
	}
	want := kernels.Paths()[0]
	if cpuid.CPU.HypervisorVendorID == cpuid.QEMU {
		want = "generic"
	}
	if got := kernels.Path(); got != want {
		t.Errorf("the path is %s, want %s", got, want)
	}
	held := make([][]float32, 400)
	for i := range held {
		held[i] = tensorOf(512*20, 1)
		requireSameBits(t, kernels.Mean(nil, kernels.Sequences(held[i], 1, 512, 20)), tensorOf(20, 1))
	}
}

func TestSetPathBesideRunningKernels(t *testing.T) {
	testkit.UsePath(t, kernels.Path())
	b := kernels.Vector(slices.Repeat([]float32{1, 3}, 500))
	var running sync.WaitGroup
	for _, path := range slices.Repeat(kernels.Paths(), 2) {
		running.Add(1)
		go func() {
			defer running.Done()
			for range 200 {
				if err, mean := kernels.SetPath(path), kernels.Mean(nil, b)[0]; err != nil || !testkit.Near(float64(mean), 2, 4e-6) {
					t.Errorf("got %v and %v, want no error and 2", err, mean)
				}
			}
		}()
	}
	running.Wait()
}

func TestEnvironmentChoosesPath(t *testing.T) {
	if os.Getenv("WAVG_TEST_CHILD") != "" {
		fmt.Printf("runs %s of %v\n", kernels.Path(), kernels.Paths())
		return
	}
	child := func(setting string) string {
		cmd := exec.Command(os.Args[0], "-test.run=^TestEnvironmentChoosesPath$")
		cmd.Env = append(os.Environ(), "WAVG_TEST_CHILD=1", "WAVG_PATH=", "GORACE=atexit_sleep_ms=0", setting)
		var out strings.Builder
		cmd.Stdout, cmd.Stderr = &out, &out
		if err := cmd.Start(); err != nil {
			t.Skipf("cannot start the test binary, as under an emulator: %v", err)
		}
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%v\n%s", err, &out)
		}
		return out.String()
	}
	paths := kernels.Paths()
	if !strings.Contains(child("WAVG_PATH="), fmt.Sprintf("runs %s of %v", paths[0], paths)) {
		t.Skip("a child sees another CPU, as under an emulator")
	}
	without := func(names ...string) string {
		rest := slices.DeleteFunc(kernels.Paths(), func(path string) bool { return slices.Contains(names, path) })
		return fmt.Sprintf("runs %s of %v", rest[0], rest)
	}
	wants := map[string]string{
		"WAVG_PATH=":              without(),
		"WAVG_PATH=mmx":           `ignoring WAVG_PATH: kernels.SetPath: cannot run "mmx"`,
		"GODEBUG=cpu.avx512f=off": without("avx512"),
		"GODEBUG=cpu.asimd=off":   without("neon"),
		"GODEBUG=cpu.avx2=off":    without("avx512", "avx2"),
		"GODEBUG=cpu.all=off":     without("avx512", "avx2", "neon"),
	}
	for _, path := range paths {
		wants["WAVG_PATH="+path] = "runs " + path
	}
	for setting, want := range wants {
		if got := child(setting); !strings.Contains(got, want) {
			t.Errorf("with %s the child printed %q, want %q", setting, got, want)
		}
	}
}
