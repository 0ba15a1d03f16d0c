package loop

// GrowingMean is the argument of the loop of that name, which takes float32 only.
type GrowingMean struct {
	Tile
	Rising bool    // step k has the weight k, rather than 1
	Before float64 // the steps of the row before this tile
}
