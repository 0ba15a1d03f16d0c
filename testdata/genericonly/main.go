// A program that imports nothing but package generic, for structure_test.go.
package main

import "github.com/wavg/wavg/generic"

func main() {
	x := []float64{1, 2}
	generic.Widen(x, generic.Float16[float64](generic.ToFloat16[uint16](nil, x)))
	generic.MeanVariance(nil, make([]float64, 1), generic.Vector(x), x, 1)
	generic.SMA(nil, generic.Vector(x), 2)
}
