package loop

const (
	// ProductTile is how many rows of a matrix product share each load of the right-hand matrix.
	ProductTile = 6
	// ProductStrip is how many columns lie side by side in the right-hand matrix.
	ProductStrip = 16
	// ProductPass is the most strips that any target keeps in registers.
	ProductPass = 4
)

// Product is the argument of Product, which sets C = Start + A·B. C and Start are row-major, and may be the same.
type Product struct {
	A       *float32
	Offsets *int // of each row in A, for whole tiles
	Tiles   int
	Depth   int // the length of a row of A

	B              *float32 // for each strip, Depth rows of ProductStrip values
	Strips, Stride int      // how many strips there are, and how far apart

	C, Start             *float32
	CStride, StartStride int // between rows
}

// PreciseProduct is the argument of PreciseProduct, which adds A·B to Sums for one tile and one strip.
type PreciseProduct struct {
	A, B    *float32
	Offsets *int
	Depth   int
	Sums    [ProductTile][ProductStrip]float64
}

// TanhScores is the argument of the loop of that name.
type TanhScores struct {
	Scores, Hidden, V    *float32
	Rows, Strips, Stride int // there is room for whole tiles of rows
}

// TanhBackward is the argument of the loop of that name.
type TanhBackward struct {
	Hidden               *float32 // Wx + bias, which its gradient replaces
	Rows, Strips, Stride int
	V, DScores           *float32
	Sample               *float32 // one row of Wx + bias, the same for the whole batch

	Packed       *float32 // receives that gradient too, as the B of a Product
	PackedStride int
	DBias, DV    *float32 // receive their sums over these rows
}
