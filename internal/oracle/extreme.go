package oracle

import "slices"

// Max is the largest value, or NaN if there is one.
func Max(x []float64) Expectation { return Exactly(slices.Max(x)) }

// Min is the smallest value, or NaN if there is one.
func Min(x []float64) Expectation { return Exactly(slices.Min(x)) }

// First is the first value.
func First(x []float64) Expectation { return Exactly(x[0]) }

// Last is the last value.
func Last(x []float64) Expectation { return Exactly(x[len(x)-1]) }
