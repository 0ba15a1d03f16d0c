package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wavg/wavg/kernels"
)

func TestEachPathGetsARow(t *testing.T) {
	var out strings.Builder
	paths := kernels.Paths()[:len(kernels.Paths())-1]
	if err := run(regexp.MustCompile("^SoftmaxPool 1x8x256"), time.Millisecond, &out); (err != nil) != (len(paths) == 0) {
		t.Fatalf("with the SIMD paths %v, the error is %v", paths, err)
	}
	for _, path := range paths {
		if !regexp.MustCompile(`\| SoftmaxPool 1x8x256 +\| ` + path + ` +\| [\d.]+ +(\| [\d.]+ +\| [\d.]+× +){2}\|`).MatchString(out.String()) {
			t.Errorf("no row for %s in\n%s", path, &out)
		}
	}
}
