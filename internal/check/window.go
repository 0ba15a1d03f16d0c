package check

// Window checks the arguments of a statistic of a moving window, and returns dst.
func Window[F Float](fn Func, dst []F, b *Batch[F], window int) []F {
	fn.AtLeast("window", window, 1)
	return Mapped(fn, dst, b)
}

// SMAStdDev checks the arguments of the function of that name, and returns dst.
func SMAStdDev[F Float](fn Func, dst, stdDev []F, b *Batch[F], window int, correction float64) []F {
	fn.AtLeast("window", window, 1)
	return movingSpread(fn, dst, stdDev, b, correction)
}

// WeightedSMA checks the arguments of the function of that name, and returns dst.
func WeightedSMA[F Float](fn Func, dst []F, b *Batch[F], weights []F, window int) []F {
	dst = Window(fn, dst, b, window)
	if weights != nil {
		PerPosition(fn, "weights", weights, dst, b)
	}
	return dst
}
