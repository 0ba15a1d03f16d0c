package loop

// ShortWindow is the argument of the loop of that name. It writes N elements, and reads a window's length before them.
type ShortWindow struct {
	Dst, X      *float32
	Sums, Ramps *float32 // scratch for N + (Runs−1)·RunSteps·Dim values
	N, Dim      int
	WindowPlan
}

// WindowPlan is how ShortWindow sums a window: Singles steps, and then Runs runs of RunSteps steps each.
type WindowPlan struct {
	Runs, RunSteps, Singles int
	Rising                  bool

	Unit             float32 // a power of two that keeps the sums finite
	FirstRun, RunGap float32 // Singles+½ and RunSteps
	Scale, ScaleRest float32 // their sum is 1/(Unit × the sum of the weights), and both are positive
}

// ShortChunk is the N at which the scratch of ShortWindow stays in the fastest cache.
const ShortChunk = 2048

// FlatError bounds the relative error of the float32 sums on a flat window. Partial sums are half the total on average,
// so it is less than the 18 roundings that a value may meet; the two together stay within 2e-6.
const FlatError = 15 * 0x1p-24
