package loop

// An Origin says what an exponential average is before its first step.
type Origin int

// The origins.
const (
	FromAverage Origin = iota // the one that is given
	FromFirst                 // the first value
	FromZero
)

// EMA is the argument of DecayingMean.
type EMA struct {
	Tile
	Average *float64 // Dim apart for each row; receives the last step's unless nil
	Origin  Origin

	Decay, Rate       float64 // Decay⁸ is a normal number
	Slow              bool    // IsSlow(Decay)
	Debias            bool
	Weight, EndWeight float64 // the weight behind the average, before and, with Debias, after
}

// IsSlow reports whether a decay remembers so many steps that their rounding errors could show in a float64.
func IsSlow(decay float64) bool { return decay > 0.999 }

// Deviation is the argument of DecayingDeviation.
type Deviation struct {
	Tile
	DeviationTables
	Decay float64
	Slow  bool    // IsSlow(Decay)
	Fade  float64 // at least √Decay, and Fade⁸ is a normal number
}

// DeviationTables have a value for each step, and room for Steps rounded up to ScanLanes.
type DeviationTables struct {
	Weights *float64 // the weight behind the average before the step
	Gains   *float64 // what the square of the step's weighted distance from that average adds to the sum of squares
	Factors *float64 // turns the sum of squares into the variance; NaN where there is none
}

// DeviationShares is the argument of the loop of that name. Its tile is one row of one channel, whose Dst and X are not used.
type DeviationShares struct {
	Tile
	DeviationTables
	Decay, Rate, Correction float64
	Debias                  bool
}

// KeepSlack is how many bytes a loop may read beyond the last flag of Streams.
const KeepSlack = 8

// Streams are one step of N averages, and their state.
type Streams struct {
	Series
	Average, Weight *float64 // a weight of 0 marks one that has not started
	Keep            *uint8   // zero for one that misses the step; has KeepSlack
	N               int
}

// EMAStep is the argument of DecayingStep.
type EMAStep struct {
	Streams
	Decay, Rate float64
	StartWeight float64 // the weight behind an average when it starts
	FullWeight  float64 // one above this becomes 1
	FromFirst   bool    // it starts from its first value, rather than from 0
}

// Decays is the argument of the loop of that name.
type Decays struct {
	Now, Before   *int64 // their difference is taken as unsigned
	Decays, Rates *float64
	N             int
	Scale         float64 // −1 over the half-life
	Float64       bool    // they are for float64 values, and so need all their digits
}

// Debiasing is the argument of DebiasDecays. Its tile is one row of one channel, whose Dst and X are not used.
type Debiasing struct {
	Tile
	Decays, Rates     *float64 // as in TimedEMA
	Weight, EndWeight float64  // the sum of the weights, before and after
}

// TimedEMA is the argument of TimedMean. It may be resumed after any number of steps.
type TimedEMA struct {
	Tile
	Average       *float64 // is read, and receives the last step's
	Decays, Rates *float64 // for each step, with room for Steps rounded up to ScanLanes; with Saved, that room holds 1 and 0
}

// Clocks is the argument of MoveClocks.
type Clocks struct {
	Now, Time, Steps *int64
	Keep             *uint8 // as in Streams
	N                int
}

// TimedStep is the argument of the loop of that name.
type TimedStep struct {
	Streams
	Decays, Rates *float64
	Debias        bool
}
