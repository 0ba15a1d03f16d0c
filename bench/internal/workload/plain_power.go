package workload

import "math"

// pow does without math.Pow at the exponents where a user would.
func pow(x, p float64) float64 {
	switch p {
	case -1:
		return 1 / x
	case 0.5:
		return math.Sqrt(x)
	case 1:
		return x
	case 2:
		return x * x
	case 3:
		return x * x * x
	case 4:
		return x * x * x * x
	}
	return math.Pow(x, p)
}

// plainPowerMean raises values to the floor first, and uses the item's weights if it has any.
func plainPowerMean[F Float](floor F) Binder[F] {
	return func(d *Data[F]) func() {
		p := d.P
		switch {
		case math.IsInf(p, 0):
			return nil
		case p == 3 && d.Weights == nil && floor == 0:
			return EachItem(d, plainCubicMean)
		}
		return EachItem(d, func(it *Item[F]) {
			for c := range it.Out {
				var sum, total float64
				for t := range it.Len {
					if !it.Keeps(t) {
						continue
					}
					v, w := float64(max(it.X[t*it.Dim+c], floor)), 1.0
					if it.Weights != nil {
						w = float64(it.Weights[t])
					}
					if p == 0 {
						sum += w * math.Log(v)
					} else {
						sum += w * pow(v, p)
					}
					total += w
				}
				if p == 0 {
					it.Out[c] = F(math.Exp(sum / total))
				} else {
					it.Out[c] = F(pow(sum/total, 1/p))
				}
			}
		})
	}
}

func plainCubicMean[F Float](it *Item[F]) {
	out, kept := it.Out, 0
	if it.Dim == 1 {
		var sum F
		for t, v := range it.X {
			if it.Keeps(t) {
				sum += v * v * v
				kept++
			}
		}
		out[0] = sum
	} else {
		clear(out)
		for t := range it.Len {
			if it.Keeps(t) {
				for c, v := range it.Row(t) {
					out[c] += v * v * v
				}
				kept++
			}
		}
	}
	for c, sum := range out {
		out[c] = F(math.Cbrt(float64(sum) / float64(kept)))
	}
}

func plainLehmerMean[F Float](d *Data[F]) func() {
	return EachItem(d, func(it *Item[F]) {
		for c := range it.Out {
			var sum, total float64
			for t := range it.Len {
				if it.Keeps(t) {
					v := float64(it.X[t*it.Dim+c])
					w := pow(v, d.P-1)
					sum += w * v
					total += w
				}
			}
			it.Out[c] = F(sum / total)
		}
	})
}
