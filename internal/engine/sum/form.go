package sum

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// A form is one way for the loop to find its rows. All give the same bits. Added to a stored type, it names a loop.
type form view.Type

const (
	strided form = iota * 4 // they follow one another
	listed                  // they lie anywhere
	bags                    // they are listed and narrow, and no run is longer than a block
)

// bagChannels is the most channels for which the form for bags is the faster.
const bagChannels = 64

// sum calls the loop by its name, since a table of functions would move the arguments to the heap.
func (f form) sum(path isa.Path, stored view.Type, args *loop.WeightedSum) {
	switch f + form(stored) {
	case strided + form(view.Float32):
		wavg.SumFloat32(path, args)
	case strided + form(view.Float16):
		wavg.SumFloat16(path, args)
	case strided + form(view.BFloat16):
		wavg.SumBFloat16(path, args)
	case strided + form(view.Int8):
		wavg.SumInt8(path, args)
	case listed + form(view.Float32):
		wavg.SumListedFloat32(path, args)
	case listed + form(view.Float16):
		wavg.SumListedFloat16(path, args)
	case listed + form(view.BFloat16):
		wavg.SumListedBFloat16(path, args)
	case listed + form(view.Int8):
		wavg.SumListedInt8(path, args)
	case bags + form(view.Float32):
		wavg.SumBagsFloat32(path, args)
	case bags + form(view.Float16):
		wavg.SumBagsFloat16(path, args)
	case bags + form(view.BFloat16):
		wavg.SumBagsBFloat16(path, args)
	case bags + form(view.Int8):
		wavg.SumBagsInt8(path, args)
	}
}
