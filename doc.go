// Package wavg holds the generated assembly, and is not for use: import
// [github.com/wavg/wavg/kernels] for float32, or [github.com/wavg/wavg/generic] for float64.
//
// Go ties an assembly file to the package in its folder, so the inner loops are exported from here.
// They check nothing, their arguments have internal types, and they may change in any release.
package wavg

//go:generate go run -C gen .
