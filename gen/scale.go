package main

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

func init() { define[loop.Scale]("Scale", "sets Dst = Factor·X.", scale) }

func scale(b *simd.Builder) {
	dst, x := cursor(b, "Dst"), cursor(b, "X")
	factor := b.Field("Factor").Splat()
	elementwise(b, b.Arg("N"), 4, []simd.Ptr{dst, x}, func(at slot) { at.store(dst, at.load(x).Mul(factor)) })
}
