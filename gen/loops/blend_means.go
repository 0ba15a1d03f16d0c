package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

// BlendMeans merges means into those of an accumulator.
var BlendMeans = define[loop.BlendMeans]("BlendMeans", "sets Own to its weighted mean with Other, and leaves it where the two are equal.", blendMeans)

func blendMeans(b *simd.Builder) {
	ownShare, otherShare := b.Field("OwnShare").Splat(), b.Field("OtherShare").Splat()
	walk := skeleton.NewRowWalk(b, b.Len("Other"), b.Lanes(simd.F64), false)
	walk.Along(2, []simd.Ptr{b.Pointer("Own"), b.Pointer("Other")}, func(p []simd.Ptr, step skeleton.Step, _ int) {
		at := step.F64[0]
		own, other := at.Load(p[0]), at.Load(p[1])
		at.Store(p[0], own.Eq(other).Select(other, own.Mul(ownShare).Add(other.Mul(otherShare))))
	})
}
