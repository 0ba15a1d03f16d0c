package generic

// A generic function is compiled in the package that names its type arguments. There, the compiler can inline a helper
// from an internal package only if this package has inlined it too. So these instances, which nothing calls,
// spare a program that imports only this package a call for each value.
var _ = [...]any{Widen[float64], ToFloat16[uint16, float64], ToBFloat16[uint16, float64], MeanVariance[float64], (*MeanAccumulator[float64]).Add}
