package loop

// QuantisedStep is how many values ToInt8 rounds at a time. From the start of a shorter block, the loops read and write that many.
const QuantisedStep = 32

// QuantisedValues is how many values the loops take in one call, unless a block is longer. ToInt8 prefetches that far ahead.
const QuantisedValues = 4096

// From LeastQuickScale to MostQuickScale, two normal float32 hold a scale's reciprocal to twice their precision.
const LeastQuickScale, MostQuickScale = 0x1p-100, 0x1p100

// Quantise is the argument of the three loops that take blocks of float32 to int8, one after another.
type Quantise struct {
	Dst    *int8
	X      *float32
	Scales *float32 // LargestSizes sets them to the largest |x| of each block, and Int8Scales turns those into scales
	Blocks int
	Len    int // of a block

	Rare bool // set if a scale is not a quick one, and not 0. That block's scale and int8 must then be worked out again.

	Reciprocal, Rest [QuantisedValues / QuantisedStep]float32 // add up to 1/scale, or to 0 if the scale is not a quick one
}
