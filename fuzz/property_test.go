package main

import (
	"math"
	"slices"
	"testing"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/draw"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
)

// trial is a problem with ordinary values on one path.
type trial struct {
	*testing.T
	*kernel
	path string
}

// forAll checks a property of the named kernels, or of all, on seeded problems.
func forAll(t *testing.T, values valueKind, property func(trial, *problem), names ...string) {
	eachKernel(t, func(t *testing.T, k *kernel) {
		if names != nil && !slices.Contains(names, k.name) {
			t.SkipNow()
		}
		var recipes []recipe
		for i, shape := range seedShapes {
			recipes = append(recipes, recipe{uint64(i), shape[0], shape[1], shape[2], values, maskPattern(i), uint8(i), nil})
		}
		paths := kernels.Paths()
		for _, r := range recipes {
			for _, path := range paths {
				property(trial{t, k, path}, k.problem(r))
			}
		}
		for i, r := range k.onViews(recipes, 90) {
			property(trial{t, k, paths[i/2%len(paths)]}, k.problem(r))
		}
	})
}

func namesOf(families ...family) (names []string) {
	for _, k := range table {
		if slices.Contains(families, k.family) {
			names = append(names, k.name)
		}
	}
	return names
}

// averaged is the bound of a mean, in the kernel's precision.
func (t trial) averaged() float64 { return averaged * draw.Either(t.precision, 1, oracle.Float64Share) }

func (t trial) outputs(p *problem) results {
	t.Helper()
	got, err := t.on(t.path, 1, p, onHeap(p.seed))
	if err != nil {
		t.Fatalf("%s: %v\n\t%v", t.path, err, p)
	}
	return got
}

func (t trial) require(holds bool, p *problem, format string, args ...any) {
	t.Helper()
	if !holds {
		t.Fatalf("%s: "+format+"\n\t%v", slices.Concat([]any{t.path}, args, []any{p})...)
	}
}

// requireClose allows each of two results its bound, on the given scale.
func (t trial) requireClose(p *problem, got, want []float64, scale float64) {
	t.Helper()
	for i := range want {
		if got[i] != absent && want[i] != absent && !sameFloat(got[i], want[i]) && !(math.Abs(got[i]-want[i]) <= 2*t.bound*max(scale, math.Abs(want[i]))) {
			t.require(false, p, "output %d is %v against %v", i, got[i], want[i])
		}
	}
}

func TestMeanLiesBetweenExtremes(t *testing.T) {
	forAll(t, positive, func(t trial, p *problem) {
		dropSigns(p.side)
		if t.name == "SoftmaxMean" || t.name == "SoftmaxPool" {
			p.x, p.side = p.draw(positive, len(p.x)), p.draw(positive, len(p.side))
		}
		if len(p.side) == 0 {
			p.side = nil
		}
		for i, mean := range t.outputs(p)[0] {
			if l := p.column(i/p.dim, i%p.dim, p.keptUnless(i/p.dim, 0)); len(l.x) > 0 {
				lo, hi := slices.Min(l.x), slices.Max(l.x)
				t.require(lo*(1-t.averaged()) <= mean && mean <= hi*(1+t.averaged()), p, "output %d is %v, outside [%v, %v]", i, mean, lo, hi)
			}
		}
	}, "Mean", "WeightedMean", "PositionMean", "PowerMean", "WeightedPowerMean", "LehmerMean", "SoftmaxMean", "SoftmaxPool", "AttentionPool")
}

func TestPowerMeanRisesWithP(t *testing.T) {
	forAll(t, positive, func(t trial, p *problem) {
		dropSigns(p.side)
		below := make([]float64, p.count*p.dim)
		for _, p.coefficient = range []float64{-inf, -200, -2, -1, -0.999, -1e-5, 0, 1e-5, 0.999, 1, 1.001, 2, 2.999, 3, 200, inf} {
			means := t.outputs(p)[0]
			for i, mean := range means {
				t.require(mean >= below[i]*(1-2*t.averaged()), p, "output %d falls from %v to %v", i, below[i], mean)
			}
			below = means
		}
	}, "PowerMean", "WeightedPowerMean", "GeM", "LehmerMean")
}

func TestSoftmaxSumsToOneAndIgnoresAShift(t *testing.T) {
	forAll(t, tied, func(t trial, p *problem) {
		for i, x := range p.x {
			p.x[i] = math.Round(x) // int8 has moved it, and the shift would then round
		}
		weights := t.outputs(p)[0]
		for i := range p.count * p.dim {
			item, channel, total := i/p.dim, i%p.dim, 0.0
			for position := range p.length {
				if weight := weights[(item*p.length+position)*p.dim+channel]; weight != absent {
					total += weight
				}
			}
			want := 0.0
			if slices.ContainsFunc(p.column(item, channel, p.kept(item)).x, arith.IsFinite) {
				want = 1
			}
			t.require(math.Abs(total-want) <= t.averaged(), p, "the weights of column %d sum to %v", i, total)
		}
		for i := range p.x {
			p.x[i] += 1 << 20
		}
		t.requireClose(p, t.outputs(p)[0], weights, 0.01)
	}, "Softmax")
}

// item is the problem of one item alone.
func (p *problem) item(i int) *problem {
	alone := *p
	alone.count, alone.x = 1, part(p.x, i, p.count)
	if p.keep != nil {
		alone.keep = part(p.keep, i, p.count)
	}
	if p.side != nil {
		alone.side = part(p.side, i, p.count)
	}
	if p.dy != nil {
		alone.dy = part(p.dy, i, p.count)
	}
	return &alone
}

// unpadded is the problem of one item with its masked positions taken out.
func (p *problem) unpadded() *problem {
	bare := *p
	bare.x, bare.side, bare.keep, bare.length = []float64{}, p.side[:0:0], nil, len(p.kept(0))
	for _, i := range p.kept(0) {
		bare.x = append(bare.x, part(p.x, i, p.length)...)
		bare.side = append(bare.side, part(p.side, i, p.length)...)
	}
	return &bare
}

func TestMaskingEqualsRemoving(t *testing.T) {
	// SoftArgmax counts the padding, and the others skip or move on over it in ways that their references check.
	names := slices.DeleteFunc(namesOf(pooling), func(name string) bool { return name == "SoftArgmax" })
	forAll(t, positive, func(t trial, p *problem) {
		dropSigns(p.side)
		for i := range p.count {
			padded := p.item(i)
			got, want := t.outputs(padded)[0], t.outputs(padded.unpadded())[0]
			if t.family == mapping {
				var kept []float64
				for _, position := range padded.kept(0) {
					kept = append(kept, part(got, position, p.length)...)
				}
				got = kept
			}
			t.requireClose(padded, got, want, 4)
		}
	}, append(names, "Softmax", "AttentionScores", "CumulativeMean", "SMA", "WMA", "WeightedSMA", "MovingMax", "MovingMin", "EMA", "EMAStdDev")...)
}

func TestItemIgnoresItsBatch(t *testing.T) {
	for _, values := range []valueKind{positive, fewSpecials} {
		forAll(t, values, itemsIgnoreTheirBatch, namesOf(pooling, mapping)...)
	}
}

func itemsIgnoreTheirBatch(t trial, p *problem) {
	if t.name == "Holt" || t.name == "HoltWinters" {
		p.variant, p.settings[0] = p.variant&^givenState, max(p.settings[0], 0.01)
	}
	if p.count < 2 {
		return
	}
	if p.view.grouping == byEvery || !p.item(0).sizesAreDistinct() {
		p.view.ragged = false // or an item alone would end elsewhere than in its batch
	}
	together := t.outputs(p)
	for i := range p.count {
		var want results
		for _, output := range together[:len(together)-t.totals] {
			want = append(want, part(output, i, p.count))
		}
		err := sameBits(t.outputs(p.item(i)), want)
		t.require(err == nil, p, "item %d alone: %v", i, err)
	}
}

// TestRareValueLeavesOtherChannelsAlone guards the fallback, which may redo a whole item but must change only its rare outputs.
func TestRareValueLeavesOtherChannelsAlone(t *testing.T) {
	mixing := []string{"InverseVariancePool", "MinErrorPool", "AttentionScores", "AttentionPool", "AttentionBackward", "QueryPool"}
	names := slices.DeleteFunc(namesOf(pooling, mapping), func(name string) bool { return slices.Contains(mixing, name) })
	forAll(t, positive, func(t trial, p *problem) {
		if p.dim < 2 || len(p.x) == 0 {
			return
		}
		if p.view.stored != floats {
			p.view.stored = draw.Either(p.precision, float32s, float64s) // which can hold the rare value beside the others
		}
		want := t.outputs(p)[0]
		at := p.random.IntN(len(p.x))
		p.x[at] = anyOf(p, nan, inf, p.precision.Largest())
		for i, got := range t.outputs(p)[0] {
			if i%p.dim != at%p.dim && !sameFloat(got, want[i]) {
				t.require(false, p, "x[%d] moves output %d from %v to %v", at, i, want[i], got)
			}
		}
	}, names...)
}

func TestChunkedEqualsWhole(t *testing.T) {
	forAll(t, positive, func(t trial, p *problem) {
		p.cuts = []int{p.length}
		whole := slices.Concat(t.outputs(p)...)
		p.cuts = nil
		for cut := 0; cut < p.length; cut += 1 + cut/4 {
			p.cuts = append(p.cuts, cut)
		}
		p.cuts = append(p.cuts, p.length)
		t.requireClose(p, slices.Concat(t.outputs(p)...), whole, 4)
	}, "EMAStream", "TimedEMAStream", "Holt", "HoltWinters")
}

// TestMeanOfLargestValuesIsFinite looks for a sum that fits and rounds up, and then overflows when it is divided.
func TestMeanOfLargestValuesIsFinite(t *testing.T) {
	forAll(t, positive, func(t trial, p *problem) {
		fill(p.x, p.precision.Largest())
		fill(p.side, p.magnitude(-12, -2))
		_, err := p.check(t.expect(p), t.outputs(p), t.bound)
		t.require(err == nil, p, "%v", err)
	}, "WeightedMean", "WeightedPowerMean", "SoftmaxPool", "InverseVarianceMean", "MeanOf", "GatherMean",
		"MeanStdDev", "MeanAccumulator", "PowerAccumulator", "SoftmaxAccumulator")
}
