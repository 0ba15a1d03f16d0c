package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
	"github.com/wavg/wavg/internal/loop"
)

var Exchange = define[loop.Exchange]("Exchange", "swaps the values of X and Y.", exchange)

func exchange(b *simd.Builder) {
	x, y := b.Cursor("X"), b.Cursor("Y")
	skeleton.Elementwise(b, b.Arg("N"), 4, []simd.Ptr{x, y}, func(at skeleton.Slot) {
		held := at.Load(x)
		at.Store(x, at.Load(y))
		at.Store(y, held)
	})
}
