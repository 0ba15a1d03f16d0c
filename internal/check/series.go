package check

// The values of generic.Start, which the internal packages take as an int.
const FromFirst, FromZero, Debiased = 0, 1, 2

// EMA checks the arguments of the function of that name, and returns dst.
func EMA[F Float](fn Func, dst []F, b *Batch[F], decay float64, start int) []F {
	fn.Decay("decay", decay, "start", start)
	return Mapped(fn, dst, b)
}

// EMAStdDev checks the arguments of the function of that name, and returns dst.
func EMAStdDev[F Float](fn Func, dst, stdDev []F, b *Batch[F], decay float64, start int, correction float64) []F {
	if start == FromZero {
		fn.Panicf("start is FromZero, whose zero would count as a value far from the rest; want FromFirst or Debiased")
	}
	fn.Decay("decay", decay, "start", start)
	return movingSpread(fn, dst, stdDev, b, correction)
}

// movingSpread checks the outputs and the correction of a moving standard deviation, and returns dst.
func movingSpread[F Float](fn Func, dst, stdDev []F, b *Batch[F], correction float64) []F {
	fn.Correction(correction)
	dst = Mapped(fn, dst, b)
	secondOutput(fn, "stdDev", stdDev, elementsFormula(b), len(dst), dst, b)
	return dst
}

// Decay checks the two settings of an exponential moving average.
func (fn Func) Decay(decayName string, decay float64, startName string, start int) {
	if !(0 <= decay && decay < 1 && uint(start) <= Debiased) {
		fn.Below(decayName, decay, 0, 1)
		fn.Panicf("%s is %d, want FromFirst, FromZero or Debiased", startName, start)
	}
}
