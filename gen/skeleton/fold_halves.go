package skeleton

import "github.com/wavg/wavg/gen/simd"

// A Half is half the lanes of a Position, in float64. It is widened as it is loaded, which is quicker than afterwards.
type Half struct {
	X, Weight simd.Vec
	Param     func(plane string) simd.Vec
	skip      gate
}

// Keep is x in the lanes that count, and 0 in the others. It makes a term fit for a reduction that is Ungated.
func (h Half) Keep(x simd.Vec) simd.Vec {
	if h.skip == nil {
		return x
	}
	return h.skip(x, x.Const(0))
}

// Weigh multiplies x by the weight, if there is one.
func (h Half) Weigh(x simd.Vec) simd.Vec {
	if !present(h.Weight) {
		return x
	}
	return x.Mul(h.Weight)
}

// widened is x in float64. It is loaded again from p, where it came from, if that is a whole Vec.
func widened(x simd.Vec, p simd.Ptr, part simd.Part) simd.Wide {
	if !part.Whole() {
		return simd.Wide{x}.Widen()
	}
	return simd.Wide{p.LoadWidened(), p.At(x.Builder().Lanes(simd.F64)).LoadWidened()}
}

// halves pairs up the two halves of everything. weights is nil without weights, and g skips the lanes that do not count.
func halves(x, weights simd.Wide, param func(plane string) simd.Wide, g gate) (both [2]Half) {
	gates := g.halves(x[0].Builder())
	for i := range both {
		both[i] = Half{X: x[i], Param: func(plane string) simd.Vec { return param(plane)[i] }, skip: gates[i]}
		if weights != nil {
			if both[i].Weight = weights[i]; g != nil {
				both[i].skip = skipping(weights[i])
			}
		}
	}
	return both
}
