package workload

import "math"

// The plain loops are what a careful user would write: along memory, with one channel kept in a register,
// and with no guard against overflow or drift.

func add[F Float](sum, x []F) {
	sum = sum[:len(x)]
	for i, v := range x {
		sum[i] += v
	}
}

func addScaled[F Float](sum []F, w F, x []F) {
	sum = sum[:len(x)]
	for i, v := range x {
		sum[i] += w * v
	}
}

func scale[F Float](x []F, by F) {
	for i := range x {
		x[i] *= by
	}
}

func dot[F Float](x, y []F) (sum F) {
	y = y[:len(x)]
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func plainSum[F Float](it *Item[F]) (kept int) {
	if it.Dim == 1 {
		var sum F
		if it.Keep == nil {
			for _, v := range it.X {
				sum += v
			}
			kept = it.Len
		}
		for t, keep := range it.Keep {
			if keep != 0 {
				sum += it.X[t]
				kept++
			}
		}
		it.Out[0] = sum
		return kept
	}
	clear(it.Out)
	for t := range it.Len {
		if it.Keeps(t) {
			add(it.Out, it.Row(t))
			kept++
		}
	}
	return kept
}

func plainMean[F Float](it *Item[F]) { scale(it.Out, 1/F(plainSum(it))) }

func plainWeightedMean[F Float](it *Item[F], weights []F) {
	scale(it.Out, 1/plainWeightedSum(it, weights))
}

func plainWeightedSum[F Float](it *Item[F], weights []F) (total F) {
	if it.Dim == 1 {
		var sum F
		for t, v := range it.X {
			if it.Keeps(t) {
				sum += weights[t] * v
				total += weights[t]
			}
		}
		it.Out[0] = sum
		return total
	}
	clear(it.Out)
	for t, w := range weights[:it.Len] {
		if it.Keeps(t) {
			addScaled(it.Out, w, it.Row(t))
			total += w
		}
	}
	return total
}

func plainPositionMean[F Float](it *Item[F]) {
	var rank F
	if it.Dim == 1 {
		var sum F
		for t, v := range it.X {
			if it.Keeps(t) {
				rank++
				sum += rank * v
			}
		}
		it.Out[0] = sum
	} else {
		clear(it.Out)
		for t := range it.Len {
			if it.Keeps(t) {
				rank++
				addScaled(it.Out, rank, it.Row(t))
			}
		}
	}
	scale(it.Out, 2/(rank*(rank+1)))
}

func plainMax[F Float](it *Item[F]) {
	if it.Dim == 1 {
		it.Out[0] = largest(it, it.X, 1)
		return
	}
	out := it.Out
	copy(out, it.Row(0))
	for t := range it.Len {
		if it.Keeps(t) {
			for c, v := range it.Row(t) {
				if v > out[c] {
					out[c] = v
				}
			}
		}
	}
}

// largest is the maximum of every stride-th value, over the kept positions.
func largest[F Float](it *Item[F], x []F, stride int) F {
	top := x[0]
	for t := range it.Len {
		if v := x[t*stride]; v > top && it.Keeps(t) {
			top = v
		}
	}
	return top
}

func plainMin[F Float](it *Item[F]) {
	out := it.Out
	if it.Dim == 1 {
		least := it.X[0]
		for t, v := range it.X {
			if v < least && it.Keeps(t) {
				least = v
			}
		}
		out[0] = least
		return
	}
	copy(out, it.Row(0))
	for t := range it.Len {
		if it.Keeps(t) {
			for c, v := range it.Row(t) {
				if v < out[c] {
					out[c] = v
				}
			}
		}
	}
}

func plainFirst[F Float](it *Item[F]) {
	t := 0
	for !it.Keeps(t) {
		t++
	}
	copy(it.Out, it.Row(t))
}

func plainLast[F Float](it *Item[F]) {
	t := it.Len - 1
	for !it.Keeps(t) {
		t--
	}
	copy(it.Out, it.Row(t))
}

func plainGatherMean[F Float](d *Data[F]) func() {
	return EachItem(d, func(it *Item[F]) {
		clear(it.Out)
		for _, id := range d.IDs[it.Index*it.Len:][:it.Len] {
			add(it.Out, d.Table[int(id)*it.Dim:][:it.Dim])
		}
		scale(it.Out, 1/F(it.Len))
	})
}

func plainNormalize[F Float](d *Data[F]) func() {
	return EachItem(d, func(it *Item[F]) {
		for t := range it.Len {
			x, out := it.Row(t), it.Out[t*it.Dim:][:it.Dim]
			inverse := 1 / max(F(math.Sqrt(float64(dot(x, x)))), 1e-30)
			for c, v := range x {
				out[c] = v * inverse
			}
		}
	})
}
