package moving

import "math"

// The generated loops read and write these partials by the names of their fields, which are all float64.
// Each product is converted, or the compiler would fuse it with an addition on some architectures.

// Sums is the partial of Mean and RisingMean.
type Sums struct {
	Count, Sum float64
	Ramp       float64 // the sum with weights 1, 2, …
	Level      float64 // the value of the steps if they are all equal, and otherwise 0
}

// sumsOf is the partial of one step.
func sumsOf(x float64) Sums { return Sums{1, x, x, x} }

func (a Sums) Merge(b Sums) Sums {
	if a.Level != b.Level {
		a.Level = 0
	}
	return Sums{a.Count + b.Count, a.Sum + b.Sum, a.Ramp + (b.Ramp + float64(a.Count*b.Sum)), a.Level}
}

// mean gives equal steps their value exactly.
func (a Sums) mean(rising bool) float64 {
	switch {
	case a.Level != 0:
		return a.Level
	case rising:
		return a.Ramp / (a.Count * (a.Count + 1) / 2)
	}
	return a.Sum / a.Count
}

// Products is the partial of WeightedMean.
type Products struct{ Sum, Weight float64 }

func (a Products) Merge(b Products) Products { return Products{a.Sum + b.Sum, a.Weight + b.Weight} }

// Mean is NaN without weight.
func (a Products) Mean() float64 {
	if a.Weight == 0 {
		return math.NaN()
	}
	return a.Sum / a.Weight
}

// Moments is the partial of Deviation. It measures the steps from an origin near their mean, so that a large mean takes no digits from the spread.
type Moments struct {
	Count, Origin float64
	Sum, Squares  float64 // of x − Origin
}

// momentsOf is the partial of one step. A value that is not finite makes its sums NaN.
func momentsOf(x float64) Moments { return Moments{1, x, x - x, x - x} }

func (a Moments) Merge(b Moments) Moments {
	count := a.Count + b.Count
	origin := a.Origin + float64((a.Sum+b.Sum+float64(b.Count*(b.Origin-a.Origin)))*(1/count))
	a, b = a.about(origin), b.about(origin)
	return Moments{count, origin, a.Sum + b.Sum, a.Squares + b.Squares}
}

// Centred moves the origin to the mean.
func (a Moments) Centred() Moments { return a.about(a.Origin + a.Sum/a.Count) }

func (a Moments) about(origin float64) Moments {
	shift := a.Origin - origin
	sum := a.Sum + float64(a.Count*shift)
	return Moments{a.Count, origin, sum, a.Squares + float64(shift*(a.Sum+sum))}
}

// deviation is NaN if the correction leaves no positive divisor.
func (a Moments) deviation(correction float64) float64 {
	if a.Count <= correction {
		return math.NaN()
	}
	return math.Sqrt((a.Squares - a.Sum*a.Sum/a.Count) / (a.Count - correction))
}

// Least is the partial of Min, and of Max on the negated steps.
type Least struct{ Value float64 }

func (a Least) Merge(b Least) Least { return Least{min(a.Value, b.Value)} }
