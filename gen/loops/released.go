package loops

import "github.com/wavg/wavg/gen/simd"

var released []Loop

func register[Args any](name, doc string, body func(b *simd.Builder)) {
	released = append(released, define[Args](name, doc, body))
}

// Released are the loops of the released pooling engine.
func Released() []Loop {
	releasedMean()
	releasedExtreme()
	releasedLehmer()
	releasedPower()
	releasedPowerDirect()
	releasedPowerRoot()
	releasedSoftmax()
	releasedVariance()
	releasedWeights()
	releasedFlags()
	releasedTranspose()
	releasedGather()
	return released
}
