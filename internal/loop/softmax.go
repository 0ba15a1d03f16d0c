package loop

// PeakWeight is the exponential of an output's greatest value. Beside it, the faintest exponentials are still not subnormal,
// which takes some CPUs a hundred times as long.
const PeakWeight = 0x1p32

// A Temperature holds Rate = log₂e/T in the forms that the loops need.
// The exponent of x is (x − peak)·Shrink·(Scale + ScaleRest), where Shrink is a power of two that keeps the first product in range.
type Temperature struct {
	Rate             float64
	Scale, ScaleRest float32
	Least            float32 // the first product at which the exponential is exactly 0
	Bias             float32 // is added to the first product: too little to show, but it keeps an exponent from being subnormal

	ShrinkOfSmall, ShrinkOfLarge float32 // for a peak below SmallPeak in size, and for any other
}

// SmallPeak is the size up to which a peak can be magnified, to part it from its neighbours at the lowest temperatures.
const SmallPeak = 0x1p20

// Exponents say how to turn the values of each output into exponents.
type Exponents struct {
	Temperature
	Peak          *Plane[float32]
	Shrink, Shift *Plane[float32] // the first product is x·Shrink + Shift. Both are NaN for a rare peak.
}

// Top is the argument of the fold that finds the greatest value, and may overlook a NaN.
type Top struct {
	Block
	Peak *Plane[float32]
}

// Shifts is the argument of the loop that works out Shrink and Shift from Peak. Shift is the Result.
type Shifts struct {
	Results
	Exponents
}

// RangeTop is the argument of the loop that finds Peak in the planes of Ranges.
type RangeTop struct {
	Results
	RangePlanes
}

// SoftSums is the argument of the folds that add up exponentials e, and e times a value or its position.
type SoftSums struct {
	Block
	Exponents
	Weight, Sum *Plane[float64]
	ByPosition  float32 // 1 if the careful fold is to sum positions, and 0 if values
}

// Exponentials is the argument of the folds that store exponentials.
type Exponentials struct {
	Block
	Exponents
	Weight *Plane[float64]
	Faint  float32 // the least weight of a finite value beside a finite peak
}

// Reciprocal is the argument of the loop that inverts Weight.
type Reciprocal struct {
	Results
	Weight *Plane[float64]
}

// Rescale is the argument of the fold that multiplies each value by the Factor of its output.
type Rescale struct {
	Block
	Factor *Plane[float32]
}

// LogSum is the argument of the loops that finish a LogSumExp.
type LogSum struct {
	Results
	Peak   *Plane[float32]
	Weight *Plane[float64]
	Unit   float64 // T·ln 2
}

// Anchors is the argument of the loop that works out Anchor and Floor from Peak. Anchor is the Result.
type Anchors struct {
	Results
	Peak, Floor *Plane[float32]
	Rate        float32
}

// ModerateSums is the argument of the fold that is SoftSums of values, for peaks that are not huge beside T.
type ModerateSums struct {
	Block
	Anchor, Floor *Plane[float32] // the exponent is max(x, Floor)·Rate, less the whole number that Anchor stands for
	Weight, Sum   *Plane[float64]
	Rate          float32
}
