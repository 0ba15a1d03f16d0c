package main

import (
	"flag"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(gcPercent)
	// Untouched memory makes collections rare. Each is slow once the test of allocations has filled the heap profile.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	m.Run()
}

var only = flag.String("kernel", ".*", kernelUsage)

// chosen are the kernels that the flag asks for.
func chosen(t testing.TB) []*kernel {
	kernels, err := matching(table, *only)
	if err != nil {
		t.Fatal(err)
	}
	return kernels
}

func eachKernel(t *testing.T, test func(t *testing.T, k *kernel)) {
	for _, k := range chosen(t) {
		t.Run(k.String(), func(t *testing.T) { test(t, k) })
	}
}

func named(name string) *kernel {
	return table[slices.IndexFunc(table, func(k *kernel) bool { return k.String() == name })]
}
