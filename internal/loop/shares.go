package loop

// The gradients of a weighted mean keep two float64 for each position: its share, which is its weight before they are
// scaled to add up to 1, and the dot product of its values with dy. A position whose share is 0 is skipped.

// WeightShares is the argument of the loop of that name.
type WeightShares struct {
	Shares     *float64
	Weights    *float32
	N          int
	Sum, Gross float64 // receive Σw and Σ|w|
}

// ScoreShares is the argument of the loop of that name.
type ScoreShares struct {
	Shares     *float64
	Scores     *float32
	N          int
	Top, Scale float64
	Sum        float64 // receives that of the shares
}

// RowDots is the argument of the loop of that name.
type RowDots struct {
	Dots              *float64
	X, V              *float32
	Rows, Dim, Stride int
}

// CentreDots is the argument of the loop of that name.
type CentreDots struct {
	Dots, Shares *float64
	N            int
	Origin       float64
	Sum          float64 // receives Σshare·dot, of the new dots
}

// ShareGradients is the argument of the loop of that name.
type ShareGradients struct {
	Dst            *float32
	Dots, Shares   *float64
	N              int
	Origin, Factor float64
	OfScores       bool // multiplies each result by its share
}

// Outer is the argument of the loop of that name.
type Outer struct {
	Dst, V            *float32
	Shares            *float64
	Rows, Dim, Stride int
	Factor            float64
}

// Negligible is the size below which a factor in a gradient counts as 0. Its products would be slow subnormals.
const Negligible = 0x1p-100
