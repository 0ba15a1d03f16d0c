package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
)

// recipe is what the fuzzer varies. Every recipe yields a legal call, the same on every machine.
type recipe struct {
	seed               uint64 // decides whatever the other fields leave open; see viewed for its top bit
	count, length, dim int
	values             valueKind
	masking            maskPattern
	choice             uint8  // among the kernel's notable coefficients, or beyond them a random one
	raw                []byte // the bits of values to plant in the inputs
}

// randomRecipe is the case that a seed stands for. Its sizes are spread evenly over their logarithms.
func randomRecipe(seed uint64) recipe {
	random := rand.New(rand.NewPCG(seed, 1))
	size := func(bits int) int { return 1 + random.IntN(2<<random.IntN(bits)) }
	r := recipe{
		seed: seed, count: size(5), length: size(11), dim: 1,
		values: valueKind(random.IntN(int(valueKinds))), choice: uint8(random.Uint32()),
	}
	if random.IntN(2) == 0 {
		r.dim = size(9)
	}
	if random.IntN(2) == 0 {
		r.masking = maskPattern(random.IntN(int(maskPatterns)))
	}
	if random.IntN(50) == 0 {
		r.length = 1 + random.IntN(1<<18)
	}
	return r.limited()
}

// limited keeps a fuzzed shape affordable: most calls are small, and one in some dozens may be long.
func (r recipe) limited() recipe {
	most := 1 << 13
	hash := fnv.New32()
	fmt.Fprint(hash, r)
	if hash.Sum32()>>8%64 == 0 {
		most = 1 << 18
	}
	r.dim %= min(most, 1<<12)
	r.length %= most/max(r.dim, 1) + 1
	r.count %= most/(max(r.dim, 1)*max(r.length, 8)) + 2
	return r
}
