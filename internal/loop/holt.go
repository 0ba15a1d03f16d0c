package loop

// Holt is the arguments of wavg.HoltSteps and wavg.HoltCoast.
type Holt struct {
	Tile
	Level, Trend  *float64 // Dim apart for each row
	Season        *float64 // Period×Dim apart for each row; nil for none
	Period, Phase int

	Multiplicative bool
	Predict        bool // write predictions rather than levels

	Alpha, LevelKeep, TrendGain float64 // α, 1−α and αβ
	Gamma, SeasonKeep           float64 // γ and 1−γ

	Before  float64 // steps already coasted
	Advance bool    // coasting stores the last level
}
