package kernels

import (
	"fmt"
	"os"
	"strings"

	"github.com/wavg/wavg/internal/isa"
)

var supported = isa.Supported()

func init() {
	isa.Choose(isa.Default())
	if name := os.Getenv("WAVG_PATH"); name != "" {
		if err := SetPath(name); err != nil {
			fmt.Fprintf(os.Stderr, "wavg: ignoring WAVG_PATH: %v\n", err)
		}
	}
}

// Path names the code that the kernels run: "avx512", "avx2", "neon" or "generic".
//
// It starts as the best that the machine can run, or as the environment variable WAVG_PATH says.
// Under QEMU's x86 emulator, which is how amd64 containers often run on Arm, it starts as "generic":
// that emulator's AVX2 can crash at the end of a slice.
// A WAVG_PATH that the machine cannot run is reported on standard error and ignored.
func Path() string { return isa.Current().String() }

// Paths lists the paths that this machine can run, best first. The last is always "generic".
// GODEBUG=cpu.avx512f=off and its kin shorten the list, as do the build tags purego and noasm.
func Paths() []string {
	names := make([]string, len(supported))
	for i, p := range supported {
		names[i] = p.String()
	}
	return names
}

// SetPath makes later calls run on the named path, and returns an error if that is not among [Paths].
// It is safe beside running kernels, which finish on the path that they began on.
func SetPath(name string) error {
	for _, p := range supported {
		if p.String() == name {
			isa.Choose(p)
			return nil
		}
	}
	return fmt.Errorf("kernels.SetPath: cannot run %q; this machine has %s", name, strings.Join(Paths(), ", "))
}
