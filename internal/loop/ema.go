package loop

// The origins of an EMA.
const (
	FromAverage = iota
	FromFirst
	FromZero
)

// EMA is the arguments of wavg.DecayingMean.
type EMA struct {
	Tile
	Average *float64 // Dim apart for each row; receives the last step's unless nil
	Origin  int
	Debias  bool

	Decay, Rate       float64 // Decay⁸ is a normal number
	Weight, EndWeight float64 // with Debias: the weight behind the average, before and after
}
