//go:build linux || darwin

package kernels_test

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
	"golang.org/x/sys/unix"
)

// mapFile maps size bytes of a file of zeros, which is then cut to the given length.
func mapFile(t *testing.T, size, length int) []byte {
	file, err := os.Create(filepath.Join(t.TempDir(), "values"))
	requireNoError(t, err)
	defer file.Close()
	requireNoError(t, file.Truncate(int64(size)))
	mapped, err := unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, unix.Munmap(mapped)) })
	requireNoError(t, file.Truncate(int64(length)))
	return mapped
}

func TestATruncatedFilePanicsInTheCaller(t *testing.T) {
	const count, length, dim = 64, 32, 32
	const size = 4 * count * length * dim
	b := kernels.Float32(mapFile(t, size, size/4)).Sequences(count, length, dim)
	testkit.OnEveryPath(t, func(t *testing.T) {
		eachBatchKernel(t, func(t *testing.T, _ string, call func(*batchCall)) {
			withEagerThreads(func() {
				defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
				defer func() {
					if fault, ok := recover().(runtime.Error); !ok || !strings.Contains(fault.Error(), "invalid memory address") {
						t.Errorf("panic %v, want a memory fault", fault)
					}
				}()
				call(newBatchCall(b, count*length))
			})
		})
	})
}

func TestLookupReachesPast2To32Values(t *testing.T) {
	if math.MaxInt == math.MaxInt32 {
		t.Skip("needs a 64-bit machine")
	}
	const values = min(1<<32+1<<16, math.MaxInt)
	q := mapFile(t, values, values) // a sparse file, of which only the end is touched
	for i := range 256 {
		q[values-1-i] = 7
	}
	testkit.OnEveryPath(t, func(t *testing.T) {
		for _, dim := range []int{1, 2, 64} {
			for last, table := range map[float32]kernels.Values{
				7: kernels.Int8(q, nil), math.Float32frombits(0x07070000): kernels.BFloat16(q), math.Float32frombits(0x07070707): kernels.Float32(q),
			} {
				b, want := kernels.Lookup(table, dim, []int{table.Len()/dim - 1, table.Len()/dim - 1}), tensorOf(dim, last)
				requireSameBits(t, kernels.Mean(nil, b), want)
				requireSameBits(t, kernels.Max(nil, b), want)
			}
		}
	})
}
