// Package wavg holds the generated assembly, and is not for use: import
// [github.com/wavg/wavg/kernels] for float32, or [github.com/wavg/wavg/kernels/f64] for float64.
//
// Go ties an assembly file to the package in its folder, so the engines reach the inner loops through [On].
// The loops check nothing, their arguments have internal types, and they may change in any release.
package wavg

//go:generate go run -C gen .
