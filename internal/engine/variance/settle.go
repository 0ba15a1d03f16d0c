package variance

import "math"

// settle replaces the weights of an item that has a variance out of the ordinary range. Those that are 0 stay so.
// It returns their sum, and the variance of the mean.
func settle[V float32 | float64](weights []float32, variances []V) (total float64, combined float32) {
	variances = variances[:len(weights)]
	least, most, valid := V(math.Inf(1)), V(0), true
	for i, v := range variances {
		if weights[i] == 0 {
			continue
		}
		if !(v >= least) {
			least, valid = v, valid && v >= 0
		}
		if v > most {
			most = v
		}
	}
	switch {
	case !valid:
		spoil(weights)
		return math.NaN(), float32(math.NaN())
	case least == 0:
		return shareAmongExact(weights, variances), 0
	}
	// A weight far below the greatest still counts beside a huge value, so a wide range gets all of float32's.
	unit := float64(least)
	if float64(most) > 0x1p60*unit {
		unit *= 0x1p127
	}
	for i, v := range variances {
		if weights[i] != 0 {
			w := unit / float64(v)
			if w < math.SmallestNonzeroFloat32 {
				w = math.SmallestNonzeroFloat32
			}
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

// shareAmongExact gives a weight of 1 to the variances of 0 and none to the others, and counts the former.
func shareAmongExact[V float32 | float64](weights []float32, variances []V) float64 {
	exact := 0
	for i, v := range variances {
		var w float32
		if v == 0 && weights[i] != 0 {
			w, exact = 1, exact+1
		}
		weights[i] = w
	}
	return float64(exact)
}
