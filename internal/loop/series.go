package loop

// Tile is the part of a batch of series that one call covers. No count is zero.
// Channel c of step t of row r is element r·RowStride + t·Dim + c. Dst may be X.
type Tile struct {
	Dst, X                *float32
	Rows, Steps, Channels int
	RowStride, Dim        int
}

// ScanLanes is how many elements a scan takes at once, and ScanDim the most channels that are scanned.
// More channels than that each get a lane of their own.
const (
	ScanLanes = 8
	ScanDim   = 2
)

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

// RunningSums is the arguments of wavg.GrowingMean, wavg.BlockTails and wavg.SlidingMean.
// Each row is a block of steps, or a stretch of one that ends on a multiple of ScanLanes or where the block does.
type RunningSums struct {
	Tile
	Tails       *float32 // Rows×Steps×Channels
	Sums, Ramps *float64 // for each channel; they receive the last row's unless nil
	Resume      bool     // start from Sums and Ramps rather than zero
	Rising      bool     // WMA rather than SMA

	Before, Window float64 // steps of the block before this stretch, and in a window
	Scale          float64 // 1 over the sum of a window's weights
}

// ShortWindow is the arguments of wavg.ShortWindow. It writes N elements, and reads a window's length before them.
type ShortWindow struct {
	Dst, X      *float32
	Sums, Ramps *float32 // scratch for N + (Runs−1)·RunSteps·Dim values
	N, Dim      int
	WindowPlan
}

// WindowPlan is how wavg.ShortWindow sums a window: Singles steps, and then Runs runs of RunSteps steps each.
type WindowPlan struct {
	Runs, RunSteps, Singles int
	Rising                  bool

	Unit             float32 // a power of two that keeps the sums finite
	FirstRun, RunGap float32 // Singles+½ and RunSteps
	Scale, ScaleRest float32 // their sum is 1/(Unit × the sum of the weights), and both are positive
}

// ShortChunk is the N at which the scratch of wavg.ShortWindow stays in the fastest cache.
const ShortChunk = 2048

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
