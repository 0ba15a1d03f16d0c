package loop

// ShortWindow is the argument of the loop of that name. It writes N elements, and reads a window's length before them.
type ShortWindow struct {
	Dst, X      *float32
	Sums, Ramps *float32 // scratch for N + (Pieces−1)·PieceSteps·Dim values
	N, Dim      int
	WindowPlan
}

// WindowPlan is how ShortWindow sums a window: Singles steps one by one, and then Pieces × PieceSteps steps, a piece at a time.
type WindowPlan struct {
	Pieces, PieceSteps, Singles int
	Rising                      bool

	Unit                 float32 // a power of two that keeps the sums finite
	FirstPiece, PieceGap float32 // Singles+½ and PieceSteps
	Scale, ScaleRest     float32 // their sum is 1/(Unit × the sum of the weights), and both are positive
}

// ShortChunk is the N at which the scratch of ShortWindow stays in the fastest cache.
const ShortChunk = 2048

// FlatError bounds the relative error of the float32 sums on a flat window. Partial sums are half the total on average,
// so it is less than the 18 roundings that a value may meet; the two together stay within 2e-6.
const FlatError = 15 * 0x1p-24
