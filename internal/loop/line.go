package loop

// LineBytes is the size of a cache line.
const LineBytes = 64

// LineFloats of float32 fill a cache line.
const LineFloats = LineBytes / 4
