package workload

import "math"

// eachBackward calls do on every item, with its dy and a copy of the item whose Out is room for its pooled result.
func eachBackward(d *Input, do func(it, forward *Item[float32], dy []float32)) func() {
	y, forward := make([]float32, d.Dim), new(Item[float32])
	return EachItem(d, func(it *Item[float32]) {
		*forward = *it
		forward.Out = y
		do(it, forward, d.Dy[it.Index*d.Dim:][:d.Dim])
	})
}

// throughMean writes the gradients of y, the mean by some weights: dx to it.Out, and dweights.
func throughMean(it *Item[float32], dweights, weights, y, dy []float32) {
	var total float32
	for t, w := range weights[:it.Len] {
		if it.Keeps(t) {
			total += w
		}
	}
	mean := dot(y, dy)
	for t, w := range weights[:it.Len] {
		dx := it.Out[t*it.Dim:][:it.Dim]
		if !it.Keeps(t) {
			clear(dx)
			dweights[t] = 0
			continue
		}
		share := w / total
		for c, g := range dy {
			dx[c] = share * g
		}
		dweights[t] = (dot(it.Row(t), dy) - mean) / total
	}
}

// throughSoftmax is throughMean for weights that are the exponentials of scores.
func throughSoftmax(it *Item[float32], dscores, weights, y, dy []float32) {
	throughMean(it, dscores, weights, y, dy)
	for t, w := range weights[:it.Len] {
		dscores[t] *= w * it.Coldness
	}
}

func plainWeightedMeanBackward(d *Input) func() {
	dweights := make([]float32, d.Len)
	return eachBackward(d, func(it, forward *Item[float32], dy []float32) {
		plainWeightedMean(forward, it.Weights)
		throughMean(it, dweights, it.Weights, forward.Out, dy)
	})
}

func plainSoftmaxPoolBackward(d *Input) func() {
	weights, dscores := make([]float32, d.Len), make([]float32, d.Len)
	return eachBackward(d, func(it, forward *Item[float32], dy []float32) {
		poolByScores(forward, weights, it.Weights)
		throughSoftmax(it, dscores, weights, forward.Out, dy)
	})
}

func plainAttentionBackward(d *Input) func() {
	weights, dscores, hidden := make([]float32, d.Len), make([]float32, d.Len), Split(make([]float32, d.Len*Hidden), Hidden)
	grads := newAttentionGradients(d)
	items := eachBackward(d, func(it, forward *Item[float32], dy []float32) {
		for t := range it.Len {
			if it.Keeps(t) {
				for h := range d.V {
					hidden[t][h] = float32(math.Tanh(float64(dot(it.Row(t), d.W[h*it.Dim:]) + d.Bias[h])))
				}
				weights[t] = dot(hidden[t], d.V)
			}
		}
		poolByScores(forward, weights, weights)
		throughSoftmax(it, dscores, weights, forward.Out, dy)
		for t := range it.Len {
			for h := 0; h < Hidden && it.Keeps(t); h++ {
				dhidden := dscores[t] * d.V[h] * (1 - hidden[t][h]*hidden[t][h])
				grads.V[h] += dscores[t] * hidden[t][h]
				grads.Bias[h] += dhidden
				addScaled(grads.W[h*it.Dim:][:it.Dim], dhidden, it.Row(t))
				addScaled(it.Out[t*it.Dim:][:it.Dim], dhidden, d.W[h*it.Dim:][:it.Dim])
			}
		}
	})
	return func() {
		clear(grads.W)
		clear(grads.Bias)
		clear(grads.V)
		items()
	}
}

func plainGeMBackward(d *Input) func() {
	var dp float64
	return eachBackward(d, func(it, _ *Item[float32], dy []float32) {
		clear(it.Out)
		for c, dy := range dy {
			var n, powers, moment float64
			for t := range it.Len {
				if x := float64(it.X[t*it.Dim+c]); it.Keeps(t) {
					log := math.Log(max(x, Eps))
					power := math.Exp(d.P * log)
					if n, powers, moment = n+1, powers+power, moment+power*log; x >= Eps {
						it.Out[t*it.Dim+c] = float32(power / x)
					}
				}
			}
			logY := math.Log(powers/n) / d.P
			scaledY := float64(dy) * math.Exp(logY)
			dp += scaledY * (moment/powers - logY) / d.P
			for i, factor := c, float32(scaledY/powers); i < len(it.Out); i += it.Dim {
				it.Out[i] *= factor
			}
		}
	})
}

func plainNormalizeBackward(d *Input) func() {
	return func() {
		for lo := 0; lo < len(d.X); lo += d.Dim {
			y, x, dy := d.Out[lo:][:d.Dim], d.X[lo:][:d.Dim], d.Dy[lo:][:d.Dim]
			inverse := float32(1 / math.Sqrt(float64(dot(x, x))))
			for c, v := range x {
				y[c] = v * inverse
			}
			along := dot(y, dy)
			for c, g := range dy {
				y[c] = (g - y[c]*along) * inverse
			}
		}
	}
}
