package loop

import "github.com/wavg/wavg/internal/mask"

// Outputs64 is the most outputs that one call of a float64 fold has.
const Outputs64 = 512

// Lanes64 is how many values a float64 fold takes side by side, on every target.
const Lanes64 = 8

// A Plane64 has an entry for each output, item after item. Loops read and write whole vectors, and so a little past the last.
type Plane64 [Outputs64 + Lanes64]float64

// A Reduction64 names one plane of a partial. Those after AnyBits are sums.
type Reduction64 int

// The planes. Each fold says which it sets.
const (
	Greatest Reduction64 = iota
	Least
	AllBits // the bits that all values have
	AnyBits // the bits that some value has
	Norm    // Σx², which is NaN exactly if a value is
	Sum
	Total        // of weights
	Gross        // Σ|w|
	Rest         // the small part of a total that is kept in two. Package f64 also leaves here what rounding took from a mean.
	Ties         // how many weights equal the greatest
	Offsets      // Σw·(Centre − x)
	Squared      // a sum of squares
	Excess       // Σw·(power − 1)
	FirstSurplus // these two are room for a fold whose sums are compensated
	SecondSurplus
	reductions64
)

// Partial64 is what the float64 folds have gathered.
type Partial64 [reductions64]Plane64

// Rows64 are rows of float64 that lie Stride apart.
type Rows64 struct {
	At     *float64
	Stride int
	Packed bool // the items follow each other from row 0 on, wherever their runs start
}

// Block64 is the memory that a float64 fold goes through: the kept positions of some items, each of which has Width outputs.
type Block64 struct {
	Runs   []mask.Run // an item has Kept rows, from row Lo − Origin on
	Origin int
	Width  int
	Along  bool // Width and all strides are 1, so the lanes hold neighbouring positions and not channels

	X        Rows64
	Weights  Rows64 // At is nil for none
	PerValue bool   // each value has a weight, and not each position
	Out      Rows64 // for the folds that write a number for each value

	Partial *Partial64
	Fresh   bool // the partial is set, and not added to. It must be, if there are several items.
}

// Fold64 is the argument of all float64 folds. Each says which of the parameters it reads.
type Fold64 struct {
	Block64
	Given *Parameters64
}

// Parameters64 stay the same for all the blocks of an item.
type Parameters64 struct {
	Centre      Plane64 // what each output's values are measured from: a value near the mean, the peak, the pivot's mantissa or the heaviest weight
	Shift       Plane64 // the binary exponent of a Centre that holds only a mantissa
	Shrink      Plane64 // a power of two that keeps the gaps between scores in range
	Shrunk      Plane64 // minus the greatest score, times Shrink; 0 if there is none
	Cutoff      Plane64 // the highest score that has no weight
	Scale       Plane64 // a factor for each output
	WeightScale Plane64 // a factor for the weights of each item

	Up, Down float64              // powers of two
	Rate     float64              // turns a gap, times Shrink, into a binary exponent
	Lowering float64              // is added to the binary exponent of each score's weight
	Faint    float64              // the least weight of a score that counts
	P, Floor float64              // the exponent, and what smaller values count as
	OddSign  float64              // −0 if powers keep the sign of their base, or else 0
	Digits   [PowerDigits]Digit64 // of a whole P, the lowest first
}

// PowerDigits is the most binary digits of an exponent that is multiplied out.
const PowerDigits = 4

// A Digit64 turns x into x & Mask | Otherwise, which is x for a binary digit of 1, and 1 for a digit of 0.
type Digit64 struct{ Mask, Otherwise float64 }

// Extremes64 is the argument of the loop of that name.
type Extremes64 struct {
	Results, Extremes, Norms *Plane64
	N                        int
	HasZero                  bool // among the results, whose sign is then arbitrary
}

// Quotients64 is the argument of the loop of that name.
type Quotients64 struct {
	Results, Sums, Totals *Plane64
	N                     int
	Rare                  bool // a result or a total is not finite, or a sum and its total are both small
}

// What underflows on the way to a sum can show in a mean only if both the sum and the total of its weights are below these.
const SmallSum64, SmallTotal64 = 0x1p-900, 0x1p-20

// Spreads64 is the argument of the loop of that name. Its Partial has the planes of Moments64, and Σw in Total.
type Spreads64 struct {
	Means, Rests, Variances *Plane64 // as in running.Moment
	Faults                  *Plane64
	Centres                 *Plane64
	Partial                 *Partial64
	N                       int
	Rare                    bool // an output has a fault
}

// The faults of Spreads64, which gives 0 where there is none.
const (
	OffCentre  = 1 // the centre is over four deviations from the mean, so the variance has lost more than four bits
	OutOfRange = 2 // the squares are not finite, or are near an end of float64's range
)

// Roots64 is the argument of the loop of that name. Its planes are the fields of running.Power.
type Roots64 struct {
	Results, Pivots, Means, Excesses *Plane64
	N                                int
	P                                float64
}
