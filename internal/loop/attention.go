package loop

const (
	// AttentionTile is how many positions share each load of the weights.
	AttentionTile = 6
	// AttentionStrip is how many hidden units lie side by side in the packed weights.
	AttentionStrip = 16
	// AttentionPass is the most strips that any target keeps in registers.
	AttentionPass = 4
)

// Attention is the arguments of wavg.Attention.
type Attention struct {
	X       *float32
	Offsets *int     // of each position in X, for whole tiles
	Scores  *float32 // one for each offset
	Tiles   int      // at least 1
	Dim     int

	Packed *float32 // for each strip, Dim+2 rows of AttentionStrip values: the bias, the columns of W, and v
	Strips int

	// Scratch.
	Hidden [AttentionPass][AttentionTile][AttentionStrip]float32
	Sums   [AttentionTile][AttentionStrip]float32
}
