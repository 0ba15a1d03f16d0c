package legacy

import (
	"reflect"

	"github.com/wavg/wavg/gen/loops"
	"github.com/wavg/wavg/gen/simd"
)

var released []loops.Loop

func register[Args any](name, doc string, body func(b *simd.Builder)) {
	released = append(released, loops.Loop{Loop: simd.Loop{Name: "Old" + name, Args: reflect.TypeFor[Args](), Body: body}, Doc: doc})
}

// Released are the loops of the released pooling engine.
func Released() []loops.Loop {
	releasedMean()
	releasedExtreme()
	releasedSoftmax()
	releasedVariance()
	releasedWeights()
	releasedFlags()
	releasedGather()
	return released
}
