package sum

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// Each way to find the rows has a loop for each stored type. They are called by name, since a table of functions
// would move their arguments to the heap.

func sumStrided(path isa.Path, stored view.Type, args *loop.WeightedSum) {
	switch stored {
	case view.Float32:
		wavg.On(path).SumFloat32(args)
	case view.Float16:
		wavg.On(path).SumFloat16(args)
	case view.BFloat16:
		wavg.On(path).SumBFloat16(args)
	case view.Int8:
		wavg.On(path).SumInt8(args)
	}
}

func sumListed(path isa.Path, stored view.Type, args *loop.WeightedSum) {
	switch stored {
	case view.Float32:
		wavg.On(path).SumListedFloat32(args)
	case view.Float16:
		wavg.On(path).SumListedFloat16(args)
	case view.BFloat16:
		wavg.On(path).SumListedBFloat16(args)
	case view.Int8:
		wavg.On(path).SumListedInt8(args)
	}
}

func sumBags(path isa.Path, stored view.Type, args *loop.Bags) {
	switch stored {
	case view.Float32:
		wavg.On(path).SumBagsFloat32(args)
	case view.Float16:
		wavg.On(path).SumBagsFloat16(args)
	case view.BFloat16:
		wavg.On(path).SumBagsBFloat16(args)
	case view.Int8:
		wavg.On(path).SumBagsInt8(args)
	}
}
