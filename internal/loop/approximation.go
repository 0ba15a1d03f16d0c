package loop

// Approximation is the argument of the loops that apply one elementary function, so that its error can be measured.
type Approximation struct {
	Dst, X []float32 // of one length
}
