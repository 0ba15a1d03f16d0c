package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() { define[loop.Exchange]("Exchange", "swaps the values of X and Y.", exchange) }

func exchange(b *simd.Builder) {
	x, y := cursor(b, "X"), cursor(b, "Y")
	elementwise(b, b.Arg("N"), 4, []simd.Ptr{x, y}, func(at slot) {
		held := at.load(x)
		at.store(x, at.load(y))
		at.store(y, held)
	})
}
