package loop

// RunWeights is part of the argument of the loops that prepare the weights of some runs, and set the Total and the Gross of each.
type RunWeights struct {
	Runs    []SumRun // at least one
	Values  *float32 // a weight or a score for each row, or nil if those of the runs are already in their slots
	Weights *float32 // one for each slot
}

// CopyWeights is the argument of the loop that copies weights.
type CopyWeights struct {
	RunWeights
	Offset float32 // is added to each, but left out of Gross. Adding 0 turns −0 into +0.
}

// SoftmaxWeights is the argument of the loop that turns scores into the weights 2^((score − top)·Rate).
type SoftmaxWeights struct {
	RunWeights
	Rate  float64
	Top   float32 // a run's top is the greatest of its scores and this, which is above −Inf
	Floor float32 // a score below the top has weight only above this: −Inf, or +Inf at temperature 0
}

// HighestScore is the argument of the loop of that name.
type HighestScore struct {
	Scores *float32
	N      int
	Top    float32 // the largest so far, and not NaN
}
