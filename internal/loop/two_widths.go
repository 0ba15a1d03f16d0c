package loop

// TwoWidths is the argument of NarrowFloats and Carry.
type TwoWidths struct {
	Wide   *float64
	Narrow *float32
	N      int
}
