package loop

// Gains are the coefficients of Holt-Winters, as its loops use them.
type Gains[T any] struct {
	Alpha, LevelKeep, TrendGain T // α, 1−α and αβ
	Gamma, SeasonKeep           T // γ and 1−γ
	Phi                         T
}

// Seasons are the seasonal terms of some rows, Period×Dim for each. Period is 0 for none.
type Seasons struct {
	Season         *float64
	Period, Phase  int
	Multiplicative bool
}

// KeepSlack is how many bytes a loop may read beyond the last flag of a Keep.
const KeepSlack = 8

// Holt is the arguments of wavg.HoltSteps.
type Holt struct {
	Tile
	Seasons
	Level, Trend *float64 // Dim apart for each row
	Gains        Gains[float64]

	Predict bool // write predictions rather than levels
	Flush   bool // zero the subnormals of the last level and trend

	Masked         bool   // a step is missing where Keep is zero
	KeepPerChannel bool   // Keep is Steps×KeepStride, for one row, rather than Rows×Steps
	Keep           *uint8 // has KeepSlack
	KeepStride     int    // from step to step
}

// HoltForecast is the arguments of wavg.HoltForecast.
type HoltForecast struct {
	Tile
	Seasons
	Level, Trend *float64 // Dim apart for each row

	Phi             float64
	Reach, EndReach float64 // φ + … + φᵐ over the steps before the tile, and to its end
}

// Candidates is how many sets of coefficients wavg.HoltErrors tries at once.
const Candidates = 32

// HoltErrors is the arguments of wavg.HoltErrors.
type HoltErrors struct {
	Level, Trend, Squares [Candidates]float64
	Gains                 Gains[[Candidates]float64]

	Seasons
	Dim           int // of Season: Candidates
	X             *float32
	Keep          *uint8 // zero for a missing step
	Steps, Stride int
}
