package loop

// Tile is the part of a batch of series that one call covers. No count is zero.
// Channel c of step t of row r is element r·RowStride + t·Dim + c. Dst may be X.
type Tile struct {
	Dst, X                *float32
	Rows, Steps, Channels int
	RowStride, Dim        int
	Runs                  *RowRun // unless nil, one for each row; only DecayingMean and GrowingMean read them
}

// A RowRun places a row that has a length of its own, which may be zero. The Steps of the tile are then the most that are taken.
type RowRun struct{ Start, Steps int }

// ScanLanes is how many elements a scan takes at once, and ScanDim the most channels that are scanned.
// More channels than that each get a lane of their own.
const (
	ScanLanes = 8
	ScanDim   = 2
)
