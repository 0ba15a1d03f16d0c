package loop

// CentredSums is the argument of the fold of Σw·d and Σw·d², where d is x less its output's Centre.
type CentredSums struct {
	Block
	Centre       *Plane[float32]
	Sum, Squares *Plane[float64]
	Bands        bool // every centre is 0, which allows a quicker way
}

// MomentPlanes hold the fields of a running.Moment for each output.
type MomentPlanes struct{ Mean, Rest, Variance *Plane[float64] }

// Moments is the argument of the loop that finishes CentredSums.
type Moments struct {
	MomentPlanes
	Centre               *Plane[float32]
	Sum, Squares, Weight *Plane[float64]
	Outputs              int
	Counted              float64 // 1 if Weight is the number of terms, and otherwise 0
	Moved                bool    // set if any centre was too far from its mean, and has been given a better place
}

// Spread is the argument of the loop that rounds moments to results.
type Spread struct {
	MomentPlanes
	Bessel        *Plane[float64] // the factor of each variance
	Means, Spread *Plane[float32]
	Outputs       int
	Root          bool // Spread is the standard deviation
}
