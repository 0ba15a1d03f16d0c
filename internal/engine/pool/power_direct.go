package pool

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// These kernels take the powers of ordinary values in one pass, with no search for a pivot.
var (
	wholeMean      = kernel[power]{light, func(t *tile, c power) { weighed(t, c, byWholePowers) }}
	tabledMean     = kernel[power]{heavy(100), func(t *tile, c power) { weighed(t, c, byTables) }}
	harmonicMean   = kernel[power]{heavy(80), func(t *tile, c power) { weighed(t, c, byReciprocals) }}
	squareRootMean = kernel[power]{heavy(130), func(t *tile, c power) { weighed(t, c, bySquareRoots) }}
	geometricMean  = kernel[power]{heavy(130), func(t *tile, c power) { weighed(t, c, byLogarithms) }}
)

// faintestMean is the least mean of powers beside which those that float32 flushes to 0 cannot count.
const faintestMean = 0x1p-96

func byWholePowers(t *tile, c power, weight *loop.Plane[float64]) {
	d := partialOf[directPowers](t)
	d.gather(t, squares+directFold(c.p-2), c.normalFloor())
	args := d.mean(t, c, weight)
	switch c.p {
	case 2:
		wavg.On(t.path).SquareRoot(&args)
	case 3:
		wavg.On(t.path).CubeRoot(&args)
	default:
		wavg.On(t.path).FourthRoot(&args)
	}
	if args.Rare {
		w := widePowersOf(t, c)
		wavg.On(t.path).WideRoot(&loop.WideMean{Results: t.toResults(), Sum: &w.sum, Weight: weight, Root: 1 / c.p})
	}
}

func byTables(t *tile, c power, weight *loop.Plane[float64]) {
	d := partialOf[directPowers](t)
	d.tables.fill(c.p)
	d.gather(t, tabled, c.normalFloor())
	args := d.mean(t, c, weight)
	if args.Root = exponent(1 / c.p); c.floor < d.tables.exactFrom {
		args.LeastMean = max(args.LeastMean, d.tables.lost*0x1p24)
	}
	if t.fillsPowers(tabled) { // a hole adds as much as is lost, and no weight
		args.LeastEach = max(args.LeastMean, d.tables.lost*0x1p24)
	}
	if wavg.On(t.path).TabledRoot(&args); args.Rare {
		settleExactly(t, c, weight)
	}
}

func byReciprocals(t *tile, c power, weight *loop.Plane[float64]) {
	d := partialOf[directPowers](t)
	d.gather(t, reciprocals, float32(c.floor))
	args := d.mean(t, c, weight)
	if wavg.On(t.path).HarmonicMean(&args); args.Rare {
		wavg.On(t.path).WideHarmonicMean(&loop.WideMean{Results: t.toResults(), Sum: &widePowersOf(t, c).sum, Weight: weight})
	}
}

func bySquareRoots(t *tile, c power, weight *loop.Plane[float64]) {
	d := partialOf[directPowers](t)
	d.gather(t, squareRoots, float32(c.floor))
	args := d.mean(t, c, weight)
	wavg.On(t.path).SquaredMean(&args)
}

func byLogarithms(t *tile, c power, weight *loop.Plane[float64]) {
	d := partialOf[directPowers](t)
	d.gather(t, logarithms, float32(c.floor))
	args := d.mean(t, c, weight)
	if wavg.On(t.path).GeometricMean(&args); args.Rare {
		settleExactly(t, c, weight)
	}
}

// normalFloor raises a floor near 0 to the least normal number, which moves no mean with p ≥ 1 by more than that.
// The targets would disagree on the larger of two zeros.
func (c power) normalFloor() float32 {
	if c.floor < 0 {
		return float32(noFloor)
	}
	return float32(max(c.floor, 0x1p-126))
}

// A directFold is one of the loops that take loop.DirectPowers. Those of whole powers are in order of p, and found by counting.
type directFold int

const (
	squares directFold = iota
	cubes
	fourthPowers
	tabled
	reciprocals
	squareRoots
	logarithms
	lehmerSquares
	lehmerCubes
	lehmerFourthPowers
	lehmerTabled
)

// directPowers is a sum of powers, as loop.DirectPlanes describes.
type directPowers struct {
	sum, lower     loop.Plane[float64]
	largest, least loop.Plane[uint32]
	tables         powerTables
	by             directFold
	floor          float32
}

func (d *directPowers) gather(t *tile, by directFold, floor float32) {
	d.by, d.floor = by, floor
	if !t.holes || !t.fillsPowers(by) {
		fold(t, d)
		return
	}
	d.floor = float32(noFloor)
	foldFilled(t, d, by.filler(), floor)
	d.floor = floor
}

// fillsPowers reports whether a direct fold gets a filler for any holes. The tables give 0 a power that is too small to show,
// but could change a last bit. So the number of fillers must not depend on the other items.
func (t *tile) fillsPowers(by directFold) bool {
	isTabled := by == tabled || by == lehmerTabled
	return t.b.Dim < minLanes && t.weights == nil && !mask.KeepsAll(t.b.Mask) && !(isTabled && t.hasTwoLayouts())
}

func (by directFold) filler() filler {
	switch by {
	case reciprocals:
		return greatestValue
	case logarithms:
		return unitValue
	}
	return zeroValue
}

func (d *directPowers) planes() loop.DirectPlanes {
	return loop.DirectPlanes{Sum: &d.sum, Lower: &d.lower, Largest: &d.largest, Least: &d.least}
}

func (d *directPowers) mean(t *tile, c power, weight *loop.Plane[float64]) loop.DirectMean {
	return loop.DirectMean{
		Results: t.toResults(), DirectPlanes: d.planes(), Weight: weight,
		Blank: max(d.floor, 0), Eps: float32(max(c.floor, 0)), LeastMean: faintestMean, Terms: t.terms(),
	}
}

func (d *directPowers) fold(path isa.Path, k *loop.Block) {
	args := &loop.DirectPowers{Block: *k, DirectPlanes: d.planes(), Floor: d.floor, Tables: &d.tables.PowerTables}
	plain := d.floor < 0 && k.Weights == nil
	switch d.by {
	case squares:
		if plain {
			wavg.On(path).PlainSquares(args)
		} else {
			wavg.On(path).Squares(args)
		}
	case cubes:
		if plain {
			wavg.On(path).PlainCubes(args)
		} else {
			wavg.On(path).Cubes(args)
		}
	case fourthPowers:
		wavg.On(path).FourthPowers(args)
	case tabled:
		wavg.On(path).TabledPowers(args)
	case reciprocals:
		wavg.On(path).Reciprocals(args)
	case squareRoots:
		wavg.On(path).SquareRoots(args)
	case logarithms:
		wavg.On(path).Logarithms(args)
	case lehmerSquares:
		wavg.On(path).LehmerSquares(args)
	case lehmerCubes, lehmerFourthPowers:
		args.Floor = float32(d.by - lehmerCubes) // this fold has no floor, and reads the field as 0 for p = 3 and 1 for p = 4
		wavg.On(path).LehmerPowers(args)
	case lehmerTabled:
		wavg.On(path).LehmerTabled(args)
	}
}

func (d *directPowers) merge(other *directPowers, from, n int) {
	if mergeSum(&d.sum, &other.sum, from, n); d.by <= fourthPowers {
		mergeOr(&d.largest, &other.largest, from, n)
		return
	}
	mergeSum(&d.lower, &other.lower, from, n)
	mergeMax(&d.largest, &other.largest, from, n)
	mergeMin(&d.least, &other.least, from, n)
}

// widePowers is Σw·xᵖ and Σw·xᵖ⁻¹ in float64, for p = 2, 3 or 4. For p = −1 it is only the first.
type widePowers struct {
	sum, lower loop.Plane[float64]
	power
}

func widePowersOf(t *tile, c power) *widePowers {
	w := partialOf[widePowers](t)
	w.power = c
	fold(t, w)
	return w
}

func (w *widePowers) fold(path isa.Path, k *loop.Block) {
	args := &loop.WidePowers{Block: *k, Sum: &w.sum, Lower: &w.lower, Floor: float32(w.floor), P: w.p}
	if w.p < 0 {
		wavg.On(path).WideReciprocals(args)
	} else {
		wavg.On(path).WidePowers(args)
	}
}

func (w *widePowers) merge(other *widePowers, from, n int) {
	mergeSum(&w.sum, &other.sum, from, n)
	mergeSum(&w.lower, &other.lower, from, n)
}
