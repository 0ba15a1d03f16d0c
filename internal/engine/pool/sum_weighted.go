package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/exact"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

var weightedSum = kernel[divisor]{light, func(t *tile, by divisor) {
	t.weightedSum(by)
	t.deliver(t.dst)
}}

// weightedSum sets the results to Σw·x or Σw·x/Σw. Negative weights and products out of range are rare,
// and settled in float64. It reports whether any were.
func (t *tile) weightedSum(by divisor) (rare bool) {
	s := partialOf[weightedSums](t)
	fold(t, s)
	args := loop.WeightedQuotient{LargestWeight: &s.largest, Seen: &s.seen}
	if args.Results, args.Sum, args.Weight = t.toResults(), &s.sum, &s.weight; by == byOne {
		args.Weight = t.forEveryOutput(1)
	}
	if wavg.On(t.path).WeightedQuotient(&args); !args.Rare {
		return false
	}
	c := partialOf[carefulSums](t)
	fold(t, c)
	c.setDivisors(t, by)
	wavg.On(t.path).CarefulQuotient(&loop.Quotient{Results: t.toResults(), Sum: &c.sum, Weight: t.forEachOutput(&c.divisors)})
	return true
}

// weightedSums is Σw·x and Σw.
type weightedSums struct {
	sum, weight   loop.Plane[float64]
	largest, seen loop.Plane[uint32]
}

func (s *weightedSums) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).WeightedSums(&loop.WeightedSums{Block: *k, Sum: &s.sum, Weight: &s.weight, LargestWeight: &s.largest, Seen: &s.seen})
}

func (s *weightedSums) merge(other *weightedSums, from, n int) {
	mergeSum(&s.sum, &other.sum, from, n)
	mergeSum(&s.weight, &other.weight, from, n)
	mergeMax(&s.largest, &other.largest, from, n)
	mergeOr(&s.seen, &other.seen, from, n)
}

// carefulSums is weightedSums in float64, and what tells whether its Σw can be trusted.
type carefulSums struct {
	sum, weight, magnitude loop.Plane[float64]
	least                  loop.Plane[uint32]
	divisors               loop.Plane[float64] // one for each item
}

func (c *carefulSums) fold(path isa.Path, k *loop.Block) {
	wavg.On(path).CarefulSums(&loop.CarefulSums{Block: *k, Sum: &c.sum, Weight: &c.weight, Magnitude: &c.magnitude, LeastWeight: &c.least})
}

func (c *carefulSums) merge(other *carefulSums, from, n int) {
	mergeSum(&c.sum, &other.sum, from, n)
	mergeSum(&c.weight, &other.weight, from, n)
	mergeSum(&c.magnitude, &other.magnitude, from, n)
	mergeMin(&c.least, &other.least, from, n)
}

// setDivisors gives each item 1 or its Σw, and NaN if a weight is not finite.
func (c *carefulSums) setDivisors(t *tile, by divisor) {
	for i := range t.items {
		at := t.output(i, 0)
		net, gross := c.weight[at], c.magnitude[at]
		// Every weight is a multiple of the last bit of the least, so a sum that is not too large beside that is exact.
		isExact := gross < 0x1p29*float64(math.Float32frombits(c.least[at]))
		switch {
		case !(gross <= math.MaxFloat64):
			net = math.NaN()
		case by == byOne:
			net = 1
		case math.Abs(net) < 0x1p-16*gross && !isExact:
			net = t.exactWeight(t.item + i)
		}
		c.divisors[i] = net
	}
}

// exactWeight is an item's Σw, however much it cancels.
func (t *tile) exactWeight(item int) float64 {
	var total exact.Total
	first, _ := t.b.Span(item)
	keeps := t.b.Keeps(item)
	for lo, hi := keeps.Run(0); lo < hi; lo, hi = keeps.Run(hi) {
		total.Add(t.weights[first+lo : first+hi])
	}
	return total.Float64()
}
