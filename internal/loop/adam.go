package loop

// Adam is the argument of the loop of that name.
type Adam struct {
	Param, Grad, M, V *float32
	N                 int
	AdamRates
}

// AdamRates are the coefficients of one step, which all tensors share.
type AdamRates struct {
	RateM, RateV      float32 // 1−β₁ and 1−β₂
	RestV             float32 // β₂ − (1−RateV): what rounding RateV took, which can be all of a small β₂
	RateParam         float32 // the share of Param that weight decay takes
	Step, Shrink, Eps float32 // Param falls by Step·M/(Shrink·√V + Eps)
}
