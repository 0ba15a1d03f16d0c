package loop

import "unsafe"

// Series are the outputs and the values of a loop that takes either type of float. Dst may be X.
type Series struct {
	Dst, X  unsafe.Pointer
	Float64 bool // they are float64, rather than float32
}

// Tile is the part of a batch of series that one call covers. No count is zero.
// Channel c of step t of row r is element r·RowStride + t·Dim + c.
type Tile struct {
	Series
	Rows, Steps, Channels int
	RowStride, Dim        int
	Runs                  *RowRun // unless nil, one for each row; only the loops of kernels that skip masked steps read them

	// A row that takes several calls leaves its state in Saved, which has room for SavedPlanes values for each channel.
	// All the calls but the last take a multiple of ScanLanes steps.
	Saved  *float64 // nil if one call takes all the row
	Resume bool     // this is not the row's first call
}

// SavedPlanes is the most values that a loop saves for a channel.
const SavedPlanes = 6

// A RowRun places a row that has a length of its own, which may be zero. The Steps of the tile are then the most that are taken.
type RowRun struct{ Start, Steps int }

// ScanLanes is how many elements a scan takes at once, and ScanDim the most channels that are scanned.
// More channels than that each get a lane of their own.
const (
	ScanLanes = 8
	ScanDim   = 2
)
