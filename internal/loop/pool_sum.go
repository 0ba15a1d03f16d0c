package loop

// Sums is the argument of the folds Σx, and Σk·x for the k-th position.
type Sums struct {
	Block
	Sum *Plane[float64]
}

// LeastWeightedSum is the least Σw·x that is trusted. Each product loses up to 2⁻¹⁵⁰, and no batch has enough of them to show beside this.
const LeastWeightedSum = 0x1p-94

// WeightedSums is the argument of the fold Σw·x.
type WeightedSums struct {
	Block
	Sum, Weight   *Plane[float64]
	LargestWeight *Plane[uint32] // as bits, so that negative weights are above the others
	Seen          *Plane[uint32] // the bits that any x has
}

// CarefulSums is the argument of the fold Σw·x in float64.
type CarefulSums struct {
	Block
	Sum, Weight, Magnitude *Plane[float64] // Σw·x, Σw and Σ|w|
	LeastWeight            *Plane[uint32]  // the bits of the least |w|
}

// WeightTotals is the argument of the fold of Σw and Σw², which takes the weights as X.
type WeightTotals struct {
	Block
	Weight, Squares *Plane[float64]
	LargestWeight   *Plane[uint32]
}

// Quotient is the argument of the loops that divide Sum by Weight.
type Quotient struct {
	Results
	Sum, Weight *Plane[float64]
}

// WeightedQuotient is the argument of the loop that finishes WeightedSums.
type WeightedQuotient struct {
	Quotient
	LargestWeight, Seen *Plane[uint32]
}
