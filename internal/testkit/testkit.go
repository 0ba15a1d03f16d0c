// Package testkit holds the few helpers that the tests of every package share.
package testkit

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/wavg/wavg/kernels"
)

// OnEveryPath runs test once on each path that this machine has.
func OnEveryPath(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, path := range kernels.Paths() {
		t.Run(path, func(t *testing.T) {
			UsePath(t, path)
			test(t)
		})
	}
}

// UsePath sets the path until the test ends.
func UsePath(t testing.TB, path string) {
	t.Helper()
	previous := kernels.Path()
	if err := kernels.SetPath(path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := kernels.SetPath(previous); err != nil {
			t.Error(err)
		}
	})
}

// Near reports whether got is within bound of want. NaN is near only NaN, and an infinity only itself.
func Near(got, want, bound float64) bool {
	if math.IsNaN(want) || math.IsInf(want, 0) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	return math.Abs(got-want) <= bound
}

// AllNear fails the test unless each value is within absolute + relative×|want| of the wanted one.
func AllNear[G, W ~float32 | ~float64](t testing.TB, got []G, want []W, absolute, relative float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range got {
		w := float64(want[i])
		if bound := absolute + relative*math.Abs(w); !Near(float64(got[i]), w, bound) {
			t.Fatalf("value %d is %v, want %v within %.3g", i, got[i], want[i], bound)
		}
	}
}

// Panics fails the test unless call panics with a message that holds want.
func Panics(t testing.TB, want string, call func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if r := recover(); r == nil {
			t.Errorf("no panic, want %q", want)
		} else if got := fmt.Sprint(r); !strings.Contains(got, want) {
			t.Errorf("panic %q, want %q", got, want)
		}
	}()
	call()
}
