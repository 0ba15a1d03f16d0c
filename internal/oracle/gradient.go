package oracle

import (
	"math"
	"slices"
)

// The gradients of one item. dx has an entry for each channel of each row.

// negligible is the share below which dx may be 0, and negligibleShare is that over the bound.
const negligible, negligibleShare = 0x1p-100, negligible / Averaged

// orZero accepts 0 as well.
func orZero(e Expectation) Expectation {
	return Expectation{Want: e.Want, Scale: e.Scale, distance: func(got float64, all [][]float64) float64 {
		if got == 0 && finite(e.Want) {
			return 0
		}
		return Arithmetic{}.ErrorOf(e, got, all, 0)
	}}
}

// nearOrSpoiled is near for a finite number, and otherwise accepts NaN and either infinity.
func nearOrSpoiled(want number, scale float64) Expectation {
	if !want.finite() {
		return spoiled
	}
	return near(want, scale)
}

// spread is share·dy for each row, where a share of 0 skips its row.
func spread(shares []number, dy []float64) (dx []Expectation) {
	for _, share := range shares {
		for _, dy := range dy {
			product := share.mul(rough(dy))
			switch {
			case share.abs() == 0:
				dx = append(dx, Expectation{})
			case share.abs() > math.MaxFloat32:
				dx = append(dx, Unspecified)
			case share.abs() < negligible*(1+Averaged):
				dx = append(dx, orZero(nearOrSpoiled(product, product.abs())))
			default:
				dx = append(dx, nearOrSpoiled(product, product.abs()))
			}
		}
	}
	return dx
}

// advantages gives dy·(x − y) for each row x, where y is Σ share·x. Each scale adds a hundredth of the terms that cancel in it.
func (a Arithmetic) advantages(rows [][]float64, shares []number, dy []float64) (advantages []number, scales []float64) {
	mean, meanMagnitude := zero, 0.0
	for j, row := range rows {
		along, gross := a.weightedSum(row, dy)
		magnitude := gross.float()
		advantages, scales = append(advantages, along), append(scales, magnitude)
		if shares[j].abs() != 0 {
			mean, meanMagnitude = mean.add(shares[j].mul(along)), meanMagnitude+shares[j].abs()*magnitude
		}
	}
	for j := range rows {
		advantages[j] = advantages[j].sub(mean)
		scales[j] = advantages[j].abs() + (scales[j]+meanMagnitude)/100
	}
	return advantages, scales
}

// WeightedMeanBackward is dx = dy·w/Σw and dweights = dy·(x − y)/Σw. Nil weights are ones.
func (a Arithmetic) WeightedMeanBackward(rows [][]float64, w, dy []float64) (dx, dweights []Expectation) {
	total := rough(nan)
	if !hasNaN(w) && !hasInf(w) {
		total = a.totalWeight(w, len(rows))
	}
	if total.abs() == 0 {
		return make([]Expectation, len(rows)*len(dy)), make([]Expectation, len(rows))
	}
	shares := make([]number, len(rows))
	for j := range rows {
		if weightAt(w, j) != 0 {
			shares[j] = rough(weightAt(w, j)).div(total)
		}
	}
	advantages, scales := a.advantages(rows, shares, dy)
	for j := range rows {
		dweights = append(dweights, nearOrSpoiled(advantages[j].div(total), scales[j]/total.abs()))
	}
	return spread(shares, dy), dweights
}

// SoftmaxPoolBackward is dx = dy·w and dscores = dy·(x − y)·w/T, for w = softmax(scores/T).
func (a Arithmetic) SoftmaxPoolBackward(rows [][]float64, scores []float64, temperature float64, dy []float64) (dx, dscores []Expectation) {
	shares := a.softmax(scores, temperature)
	advantages, scales := a.advantages(rows, shares, dy)
	dscores = make([]Expectation, len(rows))
	for j, share := range shares {
		if share.abs() != 0 {
			dscores[j] = nearOrSpoiled(share.mul(advantages[j]).div(rough(temperature)), share.abs()*scales[j]/temperature)
		}
	}
	return spread(shares, dy), dscores
}

// Total is the expectation of a sum.
func Total(terms []Expectation) (total Expectation) {
	for _, term := range terms {
		if term.distance != nil && finite(term.Want) {
			return Unspecified
		}
		total.Want, total.Scale = total.Want+term.Want, total.Scale+term.Scale
	}
	return nearOrSpoiled(rough(total.Want), total.Scale)
}

// GeMBackward is, for one channel, dx = dy·(x/y)^(p−1)/n and dp = dy·y·Σw·ln(n·w)/p², with w = xᵖ/Σxᵖ.
// dx is on the scale of its largest entry. Both scales grow with the logarithm of the range of the values.
func (a Arithmetic) GeMBackward(x []float64, p, eps, dy float64) (dx []Expectation, dp Expectation) {
	dx = make([]Expectation, len(x))
	floored := make([]float64, len(x))
	for j, x := range x {
		floored[j] = max(x, eps)
	}
	switch {
	case len(x) == 0:
		return dx, dp
	case hasNaN(x) || slices.Contains(x, inf):
		fill(dx, Exactly(nan))
		return dx, spoiled
	case !finite(dy) || slices.Max(floored) == 0 || p <= 1 && slices.Contains(floored, 0):
		fill(dx, Unspecified)
		return dx, Unspecified
	}
	pivot, n, width := a.number(dominant(floored, p)), a.number(float64(len(x))), 0.0
	logs, excess, moment := make([]number, len(x)), zero, zero
	if math.Abs(p) < 0.01 { // the two sums all but cancel
		excess, moment = precise(0), precise(0)
	}
	for j, x := range floored {
		logs[j] = a.number(x).div(pivot).log()
		u := logs[j].mul(rough(p))
		if excess = excess.add(u.expm1()); x > 0 {
			moment, width = moment.add(u.exp().mul(u)), max(width, logs[j].abs())
		}
	}
	logMean := excess.div(n).log1p()
	logRoot, largest := logMean.div(rough(p)), 0.0
	if !a.Big { // nothing cancels in it
		logRoot = rough(logRoot.float())
	}
	for j := range x {
		if x[j] >= eps {
			slope := logs[j].sub(logRoot).mul(a.number(p).sub(one)).exp()
			if dx[j] = relative(slope.mul(rough(dy)).div(n)); slope.abs() > 0x1p127 {
				dx[j] = Unspecified
			}
			largest = max(largest, slope.abs())
		}
	}
	for j := range dx {
		dx[j].Scale = max(largest, 1) * math.Abs(dy) / n.float() * (1 + width/20)
	}
	y := pivot.mul(logRoot.exp()).mul(rough(dy))
	want := y.mul(moment.div(excess.add(n)).sub(logMean)).div(rough(p)).div(rough(p))
	cancelling := (1+width)*(1+width)/100/max(1, math.Abs(p)) + 1e-6*width/math.Abs(p)
	return dx, near(want, want.abs()+y.abs()*cancelling)
}

// NormalizeBackward is (dy − y·(y·dy))/|x|, on the scale of its size plus a millionth of |dy|/|x|.
func (a Arithmetic) NormalizeBackward(x, dy []float64) []Expectation {
	dx, xs, dys := make([]Expectation, len(x)), a.numbers(x), a.numbers(dy)
	if hasNaN(dy) || hasInf(dy) {
		fill(dx, spoiled)
		return dx
	}
	squares, along, reach := dot(xs, xs), dot(xs, dys), dot(dys, dys).sqrt().float()
	if squares.abs() == 0 {
		return dx
	}
	norm := squares.sqrt()
	for i := range dx {
		want := dys[i].sub(xs[i].mul(along).div(squares)).div(norm)
		if !a.Big && want.abs()*norm.float() < 1e-4*math.Abs(dy[i]) { // the two terms all but cancel
			return Arithmetic{Big: true}.NormalizeBackward(x, dy)
		}
		dx[i] = near(want, want.abs()+1e-6*reach/norm.float())
	}
	return dx
}

// ClipNorm gives the values scaled to a norm of at most limit, and their norm before that.
func (a Arithmetic) ClipNorm(x []float64, limit float64) (clipped []Expectation, norm Expectation) {
	length := dot(a.numbers(x), a.numbers(x)).sqrt()
	for _, x := range x {
		if length.finite() && length.float() > limit*(1-Averaged) && limit+length.float() > 0 {
			clipped = append(clipped, relative(a.number(x).mul(rough(min(limit, length.float()))).div(length)))
		} else {
			clipped = append(clipped, Exactly(x))
		}
	}
	return clipped, relative(length)
}

// AttentionBackward gives one item's dx and its terms of dw, dbias and dv, for finite values of an ordinary size.
// Each is on the scale of the magnitudes that it adds up, as if no unit were saturated, times the largest scale of a score.
func (a Arithmetic) AttentionBackward(rows [][]float64, w, bias, v, dy []float64) (dx, dw, dbias, dv []Expectation) {
	scores, condition := make([]float64, len(rows)), 1.0
	for j, row := range rows {
		score := a.AttentionScore(row, w, bias, v)
		scores[j], condition = score.Want, max(condition, score.Scale)
	}
	shares := a.softmax(scores, 1)
	advantages, scales := a.advantages(rows, shares, dy)
	typical := 0.0
	for j, share := range shares {
		typical += share.abs() * scales[j]
	}
	add := func(e *Expectation, term number, magnitude float64) {
		e.Want, e.Scale = e.Want+term.float(), e.Scale+condition*magnitude
	}
	dim := len(dy)
	dx, dw, dbias, dv = make([]Expectation, len(rows)*dim), make([]Expectation, len(w)), make([]Expectation, len(v)), make([]Expectation, len(v))
	for j, row := range rows {
		dscore, reach := shares[j].mul(advantages[j]), shares[j].abs()*(scales[j]+typical)+negligibleShare
		for c, dy := range dy {
			add(&dx[j*dim+c], shares[j].mul(rough(dy)), (shares[j].abs()+negligibleShare)*math.Abs(dy))
		}
		for h := range v {
			input, _ := a.weightedSum(row, w[h*dim:][:dim])
			if bias != nil {
				input = input.add(rough(bias[h]))
			}
			tanh := input.tanh()
			dhidden, hiddenReach := dscore.mul(rough(v[h])).mul(one.sub(tanh.mul(tanh))), reach*math.Abs(v[h])+negligibleShare
			add(&dv[h], dscore.mul(tanh), reach)
			add(&dbias[h], dhidden, hiddenReach)
			for c, x := range row {
				add(&dw[h*dim+c], dhidden.mul(rough(x)), hiddenReach*math.Abs(x))
				add(&dx[j*dim+c], dhidden.mul(rough(w[h*dim+c])), hiddenReach*math.Abs(w[h*dim+c]))
			}
		}
	}
	return dx, dw, dbias, dv
}
