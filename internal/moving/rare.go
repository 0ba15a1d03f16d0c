package moving

import (
	"math"

	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A Range is the magnitudes, besides 0, at which the plain partials of a statistic neither overflow nor underflow.
// Its ends are powers of two, and every float32 lies within.
type Range struct{ Least, Most float64 }

// Holds reports whether another range lies within r.
func (r Range) Holds(other Range) bool { return r.Least <= other.Least && other.Most <= r.Most }

// UnitFor finds a power of two whose products with the magnitudes of another range lie within r. Its reciprocal is a normal float64 too.
func (r Range) UnitFor(other Range) (unit float64, ok bool) {
	unit = min(r.Most/2/min(other.Most, 0x1p1023), 0x1p1000)
	return unit, max(other.Least, math.SmallestNonzeroFloat64)*unit >= r.Least
}

// Ranges are those of the values and of the weights.
func (s Statistic) Ranges() (values, weights Range) {
	switch s.Kind {
	case Mean, RisingMean:
		values = Range{0, 0x1p890}
	case WeightedMean:
		values, weights = Range{0x1p-700, 0x1p700}, Range{0x1p-250, 0x1p250}
	case Deviation:
		values = Range{0x1p-400, 0x1p400}
	default:
		values = Range{0, math.Inf(1)}
	}
	return values, weights
}

// A Series is the kept steps of one channel. Weights is nil except for WeightedMean.
type Series[F view.Float] struct{ X, Weights []F }

// Rare calls write with each output whose window has a finite value or weight outside its Range, and with no other.
func (of Series[F]) Rare(s Statistic, write func(step int, y float64)) {
	values, weights := s.Ranges()
	first := firstOutside(of.X, values)
	if of.Weights != nil {
		first = firstOutside(of.Weights[:first], weights)
	}
	if first == len(of.X) {
		return
	}
	spoils := func(step int) bool {
		x := firstOutside(of.X[step:][:1], values) == 0
		if of.Weights == nil {
			return x
		}
		return of.Weights[step] != 0 && (x || firstOutside(of.Weights[step:][:1], weights) == 0)
	}
	y := scratch.Float64.Get(len(of.X))
	defer scratch.Float64.Put(y)
	for ; first < len(of.X); first++ {
		if !spoils(first) {
			continue
		}
		// The outputs from first to end are all rare, and their windows go back to oldest.
		oldest, end := max(0, first-(s.Window-1)), first+1
		for step := first; step < end; step++ {
			if spoils(step) {
				end = step + min(s.Window, len(of.X)-step)
			}
		}
		part := Series[F]{X: of.X[oldest:end]}
		if of.Weights != nil {
			part.Weights = of.Weights[oldest:end]
		}
		part.Apply(s, y.Values[oldest:end])
		for step := first; step < end; step++ {
			write(step, y.Values[step])
		}
		first = end - 1
	}
}

// firstOutside finds the first finite value outside a range. It is len(x) if there is none.
func firstOutside[F view.Float](x []F, r Range) int {
	// Without their signs, floats are in the order of their bits. So one comparison passes those in between.
	lowest, highest := math.Float64bits(r.Least)<<1, math.Float64bits(r.Most)<<1
	for i, v := range x {
		if bits := math.Float64bits(float64(v)) << 1; bits-lowest > highest-lowest && bits != 0 && v-v == 0 {
			return i
		}
	}
	return len(x)
}

// Apply writes all the outputs of a mean or a deviation. It is slow, but right for any input, since its partials carry exponents of their own.
func (of Series[F]) Apply(s Statistic, y []float64) {
	switch s.Kind {
	case Mean, RisingMean:
		eachWindow(&scaledSums, y, s.Window,
			func(i int) scaled[Sums] { return split(float64(of.X[i]), sumsOf) },
			func(p scaled[Sums]) float64 { return withinRange(p.part.mean(s.Kind == RisingMean), p.exponent) })
	case Deviation:
		eachWindow(&scaledMoments, y, s.Window,
			func(i int) scaled[Moments] { return split(float64(of.X[i]), momentsOf) },
			func(p scaled[Moments]) float64 { return math.Ldexp(p.part.deviation(s.Correction), p.exponent) })
	case WeightedMean:
		eachWindow(&scaledProducts, y, s.Window, func(i int) ratio { return ratioOf(float64(of.X[i]), float64(of.Weights[i])) }, ratio.mean)
	}
}

// eachWindow sets each y to the result of its window, given the partial of each step.
func eachWindow[P Partial[P]](pool *scratch.Pool[P], y []float64, window int, step func(i int) P, result func(P) float64) {
	room := pool.Get(len(y))
	defer pool.Put(room)
	for i := range room.Values {
		room.Values[i] = step(i)
	}
	Slide(room.Values, window)
	for i, p := range room.Values {
		y[i] = result(p)
	}
}

var (
	scaledSums     scratch.Pool[scaled[Sums]]
	scaledMoments  scratch.Pool[scaled[Moments]]
	scaledProducts scratch.Pool[ratio]
)

// withinRange is mean·2^exponent for a mean of float64s, which only its rounding could make overflow.
func withinRange(mean float64, exponent int) float64 {
	if math.IsInf(mean, 0) {
		return mean
	}
	return max(-math.MaxFloat64, min(math.Ldexp(mean, exponent), math.MaxFloat64))
}

type scalable[P any] interface {
	Partial[P]
	// times is the partial of the steps multiplied by a power of two.
	times(unit float64) P
}

func (a Sums) times(unit float64) Sums {
	return Sums{a.Count, a.Sum * unit, a.Ramp * unit, a.Level * unit}
}

func (a Moments) times(unit float64) Moments {
	return Moments{a.Count, a.Origin * unit, a.Sum * unit, a.Squares * unit * unit}
}

// scaled is the partial of steps that were divided by 2^exponent, which brings the largest to between ½ and 1.
type scaled[P scalable[P]] struct {
	part     P
	exponent int
}

// noExponent is that of 0. It is below that of any product of two float64s.
const noExponent = -1 << 12

func split[P scalable[P]](x float64, partial func(float64) P) scaled[P] {
	fraction, exponent := math.Frexp(x)
	if x == 0 {
		exponent = noExponent
	}
	return scaled[P]{partial(fraction), exponent}
}

func (a scaled[P]) Merge(b scaled[P]) scaled[P] {
	exponent := max(a.exponent, b.exponent)
	return scaled[P]{a.at(exponent).Merge(b.at(exponent)), exponent}
}

// at is the partial at a greater exponent. Steps that are too small to count there are shrunk only so far that nothing underflows.
func (a scaled[P]) at(exponent int) P {
	const negligible, bias, mantissaBits = -300, 1023, 52
	return a.part.times(math.Float64frombits(uint64(bias+max(a.exponent-exponent, negligible)) << mantissaBits))
}

// A ratio is Products with an exponent for each of its sums.
type ratio struct{ terms, weights scaled[Sums] }

func ratioOf(x, weight float64) ratio {
	weights := split(weight, sumsOf)
	if weight == 0 {
		return ratio{weights, weights}
	}
	terms := split(x, sumsOf)
	return ratio{scaled[Sums]{sumsOf(terms.part.Sum * weights.part.Sum), terms.exponent + weights.exponent}, weights}
}

func (a ratio) Merge(b ratio) ratio { return ratio{a.terms.Merge(b.terms), a.weights.Merge(b.weights)} }

func (a ratio) mean() float64 {
	mean, exponent := Products{a.terms.part.Sum, a.weights.part.Sum}.Mean(), a.terms.exponent-a.weights.exponent
	// Weights that cancel can put the mean truly out of range.
	const rounding = 1e-12
	if y := math.Ldexp(mean*(1-rounding), exponent); math.IsInf(y, 0) {
		return y
	}
	return withinRange(mean, exponent)
}
