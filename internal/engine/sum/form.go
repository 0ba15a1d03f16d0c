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
		wavg.SumFloat32(path, args)
	case view.Float16:
		wavg.SumFloat16(path, args)
	case view.BFloat16:
		wavg.SumBFloat16(path, args)
	case view.Int8:
		wavg.SumInt8(path, args)
	}
}

func sumListed(path isa.Path, stored view.Type, args *loop.WeightedSum) {
	switch stored {
	case view.Float32:
		wavg.SumListedFloat32(path, args)
	case view.Float16:
		wavg.SumListedFloat16(path, args)
	case view.BFloat16:
		wavg.SumListedBFloat16(path, args)
	case view.Int8:
		wavg.SumListedInt8(path, args)
	}
}

func sumBags(path isa.Path, stored view.Type, args *loop.Bags) {
	switch stored {
	case view.Float32:
		wavg.SumBagsFloat32(path, args)
	case view.Float16:
		wavg.SumBagsFloat16(path, args)
	case view.BFloat16:
		wavg.SumBagsBFloat16(path, args)
	case view.Int8:
		wavg.SumBagsInt8(path, args)
	}
}
