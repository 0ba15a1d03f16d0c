package precision

import (
	"math"
)

// infinity is the bits of the weight that the loops give to a variance of 0. Those of a NaN are greater.
const infinity = 0x7f800000

// settleAll settles each of a group's items that has a rare weight.
func settleAll[V float32 | float64](g *Group, variances []V) {
	for item := range g.Count {
		lo, hi := g.Span(item)
		if weights := g.Weights[lo:hi]; greatestBits(weights) >= infinity {
			settle(weights, variances[lo:hi])
		}
	}
}

func greatestBits(weights []float32) (greatest uint32) {
	for _, w := range weights {
		greatest = max(greatest, math.Float32bits(w))
	}
	return greatest
}

// settle replaces the weights of an item of which one is rare. Those that are 0 stay so.
// It returns their sum, and the variance of the mean.
func settle[V float32 | float64](weights []float32, variances []V) (total float64, combined float32) {
	if greatestBits(weights) == infinity {
		return shareAmongExact(weights), 0
	}
	return reweigh(weights, variances[:len(weights)])
}

// shareAmongExact gives a weight of 1 to the variances of 0 and none to the others, and counts the former.
func shareAmongExact(weights []float32) float64 {
	exact := 0
	for i, w := range weights {
		var bits uint32
		if math.Float32bits(w) == infinity {
			bits, exact = math.Float32bits(1), exact+1
		}
		weights[i] = math.Float32frombits(bits)
	}
	return float64(exact)
}

// reweigh takes the weights relative to the least variance.
func reweigh[V float32 | float64](weights []float32, variances []V) (total float64, combined float32) {
	least, most := V(math.Inf(1)), V(0)
	for i, v := range variances {
		switch {
		case weights[i] == 0:
			continue
		case !(v >= 0):
			spoil(weights)
			return math.NaN(), float32(math.NaN())
		case v < least:
			least = v
		}
		if v > most {
			most = v
		}
	}
	if least == 0 {
		return shareAmongExact(weights), 0
	}
	// A weight far below the greatest still counts beside a huge value, so a wide range gets all of float32's.
	unit := float64(least)
	if float64(most) > 0x1p60*unit {
		unit *= 0x1p127
	}
	for i, v := range variances {
		if weights[i] != 0 {
			w := max(unit/float64(v), math.SmallestNonzeroFloat32)
			weights[i], total = float32(w), total+w
		}
	}
	return total, float32(unit / total)
}

func spoil(weights []float32) {
	for i, w := range weights {
		if w != 0 {
			weights[i] = float32(math.NaN())
		}
	}
}
