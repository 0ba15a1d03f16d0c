package loop

// BlendMeans is the argument of the loop that merges means into those of an accumulator.
type BlendMeans struct {
	Own                  *float64
	Other                []float64
	OwnShare, OtherShare float64
}
