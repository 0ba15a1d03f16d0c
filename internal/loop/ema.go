package loop

// The origins of an EMA.
const (
	FromAverage = iota
	FromFirst
	FromZero
)

// EMA is the argument of DecayingMean.
type EMA struct {
	Tile
	Average *float64 // Dim apart for each row; receives the last step's unless nil
	Origin  int
	Debias  bool

	Decay, Rate       float64 // Decay⁸ is a normal number
	Weight, EndWeight float64 // with Debias: the weight behind the average, before and after
}

// FullWeight is so near 1 that debiasing changes nothing any more.
const FullWeight = 1 - 0x1p-36

// KeepSlack is how many bytes a loop may read beyond the last flag of Streams.
const KeepSlack = 8

// Streams are one step of N averages, and their state.
type Streams struct {
	Dst, X          *float32
	Average, Weight *float64 // a weight of 0 marks one that has not started
	Keep            *uint8   // zero for one that misses the step; has KeepSlack
	N               int
}

// EMAStep is the argument of DecayingStep.
type EMAStep struct {
	Streams
	Decay, Rate float64
	StartWeight float64 // the weight behind an average when it starts
	FromFirst   bool    // it starts from its first value, rather than from 0
}

// Decays is the argument of the loop of that name.
type Decays struct {
	Now, Before   *int64 // their difference is taken as unsigned
	Decays, Rates *float64
	N             int
	Scale         float64 // −1 over the half-life
}

// TimedEMA is the argument of TimedMean.
type TimedEMA struct {
	Tile
	Average       *float64 // is read, and receives the last step's
	Decays, Rates *float64 // for each step, with room for Steps rounded up to ScanLanes

	Debias            bool
	Weight, EndWeight float64 // with Debias: the sum of the weights, before and after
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
