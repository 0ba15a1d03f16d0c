package main

import (
	"encoding"
	"math/rand/v2"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// inParts draws the arguments of one call, and where to cut its positions.
func inParts(draw func(*problem)) func(*problem) {
	return func(p *problem) {
		draw(p)
		p.drawCuts(p.length)
	}
}

// accumulator is what those of both packages have in common. A is the accumulator's own pointer type.
type accumulator[F generic.Float, A any] interface {
	Add(generic.Batch[F], []F)
	Merge(A) error
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// accumulate adds the parts in any order to a few accumulators, and merges those in any tree, some by way of their bytes.
func accumulate[F generic.Float, A accumulator[F, A]](c *call[F], fresh func() A) A {
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	random := rand.New(rand.NewPCG(c.seed, 2))
	bounds := append([]int{0}, c.cuts...)
	shards := []A{fresh()}
	for _, i := range random.Perm(len(c.cuts)) {
		lo, hi := min(bounds[i], c.length), min(bounds[i+1], c.length)
		chunk := call[F]{problem: c.steps(lo, hi), memory: c.memory}
		chunk.side = c.side[:0:0]
		for item := 0; item < c.count && c.side != nil; item++ {
			chunk.side = append(chunk.side, part(c.side, item, c.count)[lo:hi]...)
		}
		if random.IntN(2) == 0 {
			shards = append(shards, fresh())
		}
		shards[len(shards)-1].Add(chunk.batch(), chunk.input(chunk.side))
	}
	for len(shards) > 1 {
		i := random.IntN(len(shards))
		other := shards[i]
		if shards = slices.Delete(shards, i, i+1); random.IntN(2) == 0 {
			message, err := other.MarshalBinary()
			must(err)
			other = fresh()
			must(other.UnmarshalBinary(message))
		}
		must(shards[random.IntN(len(shards))].Merge(other))
	}
	return shards[0]
}

// inKernels is c as the call of float32 that it must be if it goes to package kernels.
func inKernels[F generic.Float](c *call[F]) *call[float32] { return any(c).(*call[float32]) }

func runMeanAccumulator[F generic.Float](c *call[F]) {
	var a interface {
		Mean([]F) []F
		Variance([]F, float64) []F
	}
	if c.toKernels {
		assign(&a, accumulate(inKernels(c), func() *kernels.MeanAccumulator { return new(kernels.MeanAccumulator) }))
	} else {
		a = accumulate(c, func() *generic.MeanAccumulator[F] { return new(generic.MeanAccumulator[F]) })
	}
	c.returned(a.Mean(c.pooled()))
	if variance := c.second(c.count * c.dim); variance != nil {
		a.Variance(variance, c.coefficient)
	}
}

func runPowerAccumulator[F generic.Float](c *call[F]) {
	var a interface{ Mean([]F) []F }
	if c.toKernels {
		assign(&a, accumulate(inKernels(c), func() *kernels.PowerAccumulator { return kernels.NewPowerAccumulator(c.coefficient) }))
	} else {
		a = accumulate(c, func() *generic.PowerAccumulator[F] { return generic.NewPowerAccumulator[F](c.coefficient) })
	}
	c.returned(a.Mean(c.pooled()))
}

func runSoftmaxAccumulator[F generic.Float](c *call[F]) {
	var a interface {
		Mean([]F) []F
		LogSumExp([]F) []F
	}
	if c.toKernels {
		assign(&a, accumulate(inKernels(c), func() *kernels.SoftmaxAccumulator { return kernels.NewSoftmaxAccumulator(c.coefficient) }))
	} else {
		a = accumulate(c, func() *generic.SoftmaxAccumulator[F] { return generic.NewSoftmaxAccumulator[F](c.coefficient) })
	}
	c.returned(a.Mean(c.pooled()))
	if logs := c.second(c.count); logs != nil {
		a.LogSumExp(logs)
	}
}

// assign sets an interface to a value that is known to satisfy it only at run time.
func assign[I any](to *I, value any) { *to = value.(I) }

func expectSoftmaxAccumulator(p *problem) expectations {
	logs := make([]expectation, p.count)
	for item := range logs {
		logs[item] = p.LogSumExp(p.sideAt(item, p.kept(item)), p.length, p.coefficient)
	}
	return p.withSecond(expectSoftmaxPool(p)[0], logs)
}
