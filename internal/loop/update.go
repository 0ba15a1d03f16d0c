package loop

// Blend is the argument of the loop of that name. Dst may be Near or Far.
type Blend struct {
	Dst, Near, Far *float32
	N              int
	Share          float32 // of Far, in (0, 1/2]
}

// Blend64 is Blend in float64.
type Blend64 struct {
	Dst, Near, Far *float64
	N              int
	Share          float64
}

// BlendTensors is the argument of BlendTensors, with the fields of Blend for each tensor.
type BlendTensors struct {
	Dst, Near, Far [][]float32
	Share          float32
}

// BlendCompensated is the argument of the loop of that name.
type BlendCompensated struct {
	Avg, Residual, X *float32
	N                int
	Decay, Rate      float32 // both above 0, and about 1 together
}
