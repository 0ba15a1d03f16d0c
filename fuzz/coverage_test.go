package main

import (
	"slices"
	"testing"
)

// inFloat64 is the bit of a fuzzed seed that asks for the kernel's float64 twin, if it has one.
const inFloat64 = 1 << 62

// fuzz is the target of a row, for go test -fuzz.
func fuzz(f *testing.F, name string) {
	twins := slices.DeleteFunc(chosen(f), func(k *kernel) bool { return k.name != name })
	if len(twins) == 0 {
		f.SkipNow()
	}
	for i, k := range twins {
		for _, r := range append(seeds(1), k.onViews(seeds(1)[:len(seedShapes)], 0)...) {
			f.Add(r.seed|uint64(i)*inFloat64, uint32(r.count), uint32(r.length), uint32(r.dim), uint8(r.values), uint8(r.masking), r.choice, []byte{})
		}
	}
	f.Fuzz(func(t *testing.T, seed uint64, count, length, dim uint32, values, masking, choice uint8, raw []byte) {
		k := twins[0]
		if seed&inFloat64 != 0 {
			k = twins[len(twins)-1]
		}
		r := recipe{seed, int(count % 1e6), int(length % 1e6), int(dim % 1e6), valueKind(values), maskPattern(masking), choice, raw}
		if _, err := k.agree(k.problem(r.limited())); err != nil {
			t.Fatal(err)
		}
	})
}
