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

// Holt is the argument of HoltSteps.
type Holt struct {
	Tile
	Seasons
	Level, Trend *float64 // Dim apart for each row
	Gains        Gains[float64]

	Predict bool // write predictions rather than levels
	Padded  bool // a masked step comes after the end of its series, and leaves the level and the trend alone

	Keep         *uint8 // Rows×Steps, zero for a missing step
	KeepStride   int    // 1, or 0 if one flag stands for all steps
	KeepChannels *uint8 // unless nil, the tile is one step, which the channels whose flag is zero miss; has KeepSlack
}

// HoltForecast is the argument of the loop of that name.
type HoltForecast struct {
	Tile
	Seasons
	Level, Trend *float64 // Dim apart for each row

	Phi             float64
	Reach, EndReach float64 // φ + … + φᵐ over the steps before the tile, and to its end
}

// Candidates is how many sets of coefficients Fit tries at once.
const Candidates = 32

// CandidateGains has each gain for each candidate.
type CandidateGains = Gains[[Candidates]float64]

// HoltErrors is the argument of the loop of that name, and of HoltSlopes.
type HoltErrors struct {
	Count   int      // of the candidates that are wanted. Later ones may be skipped.
	Squares *float64 // for each candidate
	Gains   *float64 // the start of a CandidateGains

	Line *float64 // the candidates' levels, and then their trends
	Seasons
	Dim int // from one entry of Season to the next: Stride×Candidates

	X             *float64
	Keep          *uint8 // zero for a missing step
	Steps, Stride int    // Stride is 1, or −1 to go back in time

	Tape       *float64 // for each step the candidates' errors, or with a multiplicative season their levels, terms and ratios
	TapeStride int
}

// CandidateVectors is the argument of CandidateDot and CandidateAddScaled. Each entry of a vector has a value for each candidate.
type CandidateVectors struct {
	Dst, X, Y *float64
	Entries   int
}
