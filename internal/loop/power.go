package loop

// The power tables cover 64 binary exponents. A smaller value is read as TablesFrom.
const (
	TablesFrom  = 0x1p-39
	TablesBelow = 0x1p25
	TablePivot  = 0x1p-7 // the middle
)

// PowerTables give (x/TablePivot)ᵖ as Coarse[e/8 mod 8]·Fine[e mod 8]·Mantissa(m), for the biased exponent e and the mantissa m.
type PowerTables struct {
	Coarse, Fine [16]float32 // each twice over
	Mantissa     [7]float32  // the coefficients of a polynomial on [1, 2), lowest first
}

// An Exponent is y·(Scale + ScaleRest), with y held between Least and Most so that its power of two stays in range.
type Exponent struct{ Scale, ScaleRest, Least, Most float32 }

// DirectPowers is the argument of the folds that take the powers of max(x, Floor) as they are, in one pass.
type DirectPowers struct {
	Block
	DirectPlanes
	Floor  float32
	Tables *PowerTables // of the folds that look powers up
}

// DirectPlanes are a sum of powers, and what tells whether the values were in its range.
type DirectPlanes struct {
	Sum     *Plane[float64]
	Lower   *Plane[float64] // a Lehmer mean's sum of the powers one lower; a geometric mean's sum of binary exponents
	Largest *Plane[uint32]  // the greatest of the values' bits; for whole powers, all the bits seen
	Least   *Plane[uint32]  // the least of them, for p ≤ 0
}

// DirectMean is the argument of the loops that finish DirectPowers.
type DirectMean struct {
	Results
	DirectPlanes
	Weight *Plane[float64]
	Root   Exponent // 1/p

	Blank, Eps float32 // values up to Blank give Eps; in a Lehmer mean, one from Blank up is rare
	LeastMean  float32 // below this, terms that were lost to underflow could show
	Terms
}

// Terms says how many terms each sum of powers may have, and so how small a sum can be trusted.
type Terms struct {
	Len       float32         // of every item, if Lens is nil
	Lens      *Plane[float64] // of each output's item
	LeastEach float32         // a sum must be at least this for each term
}

// WidePowers is the argument of the folds of whole powers in float64, where none leaves the range.
type WidePowers struct {
	Block
	Sum, Lower *Plane[float64]
	Floor      float32
	P          float64 // P is 2, 3 or 4, or −1 in the fold of reciprocals
}

// WideMean is the argument of the loops that finish WidePowers.
type WideMean struct {
	Results
	Sum, Weight *Plane[float64]
	Largest     *Plane[uint32] // of a Lehmer mean, as in DirectPlanes
	Root        float64
}

// A Pivot is each output's value with the largest power. Its logarithm is Whole + Fraction.
type Pivot struct {
	RangePlanes
	Whole, Fraction *Plane[float32]
	Lowest          bool // the pivot is the least value, rather than the largest magnitude
	Signed          bool // negative values are allowed
	Base
}

// Base says what is raised to the power: the magnitude of max(x, a floor).
type Base struct {
	Floor float32 // rounded; −0, the least of all as an integer, for none
	Odd   uint32  // the sign bit, if terms keep their value's sign

	// The floor may lie beyond float32. A magnitude up to Below is at it, and has the logarithm FloorWhole + FloorFraction.
	Below, FloorWhole, FloorFraction float32
}

// FindPivot is the argument of the loop that fills in Whole and Fraction.
type FindPivot struct {
	Pivot
	Outputs int
}

// PivotedPowers is the argument of the folds of (x/pivot)ᵖ, none of which exceeds 1.
type PivotedPowers struct {
	Block
	Base
	Whole, Fraction *Plane[float32]
	Sum             *Plane[float64] // of the powers, less Bias
	Moment          *Plane[float64] // of a Lehmer mean: the powers times x
	Exponent                        // p, for folds in float32
	Power, Bias     float64         // for folds in float64
}

// PivotedMean is the argument of the loops that finish PivotedPowers.
type PivotedMean struct {
	Results
	Pivot
	Sum, Weight *Plane[float64]
	Root        Exponent // 1/p, in float32
	WideRoot    float64  // 1/p
	Bias        float64
	KeepsInf    bool // an infinite value makes a Lehmer mean infinite
	Terms
}
