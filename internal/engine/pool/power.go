package pool

import (
	"math"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/engine/f64"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
)

// PowerMean is (Σw·xᵖ/Σw)^(1/p). Weights of nil are 1.
func PowerMean(path isa.Path, dst []float32, b *batch, weights []float32, p float64) []float32 {
	return pooled(path, dst, nil, b, &formula{Kind: f64.PowerMean, Side: weights, P: p}, powerPass(p, weights))
}

// powerPass is the zero quickPass for a power that has no quick fold.
func powerPass(p float64, weights []float32) quickPass {
	switch {
	case p == 1:
		return sumPass(weights)
	case p == 2:
		return quickPass{lightCost, bySquares}
	case p == 3:
		return quickPass{lightCost, byCubes}
	case isTabled(p):
		return quickPass{100, byTables}
	case p == 0.5:
		return quickPass{100, bySquareRoots}
	case p == -1:
		return quickPass{60, byReciprocals}
	case p == 0 && weights == nil:
		return quickPass{130, byLogarithms}
	case math.IsInf(p, 1) && weights == nil:
		return quickPass{lightCost, byMaxima}
	case math.IsInf(p, -1) && weights == nil:
		return quickPass{lightCost, byMinima}
	}
	return quickPass{}
}

// GeM is the power mean of max(x, eps).
func GeM(path isa.Path, dst []float32, b *batch, p, eps float64) []float32 {
	var pass quickPass
	switch {
	case eps > math.MaxFloat32:
	case p == 3:
		pass = quickPass{lightCost, byFlooredCubes}
	case isTabled(p):
		pass = quickPass{100, byTables}
	}
	return pooled(path, dst, nil, b, &formula{Kind: f64.GeM, P: p, Floor: math.Abs(eps)}, pass)
}

// LehmerMean is Σxᵖ/Σxᵖ⁻¹: the mean in which each value has the weight xᵖ⁻¹.
func LehmerMean(path isa.Path, dst []float32, b *batch, p float64) []float32 {
	var pass quickPass
	switch {
	case p == 0 || p == 1:
		return PowerMean(path, dst, b, nil, 2*p-1)
	case p == 2:
		pass = quickPass{lightCost, byLehmerSquares}
	case isTabled(p - 1):
		pass = quickPass{120, byLehmerTables}
	}
	return pooled(path, dst, nil, b, &formula{Kind: f64.LehmerMean, P: p}, pass)
}

// startPowers weighs the tile, and sets the coefficients that the folds of powers share.
func (t *tile) startPowers() {
	t.weigh()
	c := &t.args.Coefficients
	c.Floor, c.AtFloor, c.LeastMean, c.LeastSum = float32(math.Inf(-1)), 0, loop.FaintestMean, 0
	if t.Kind == f64.GeM {
		// The paths would disagree on the larger of two zeros. This floor moves no mean with p ≥ 1 by more than itself.
		c.Floor, c.AtFloor = float32(max(t.Floor, 0x1p-126)), float32(t.Floor)
	}
	if t.weights() != nil { // light weights can make the terms underflow whatever their mean is
		c.LeastSum = 0x1p-60
	}
}

// useTables has the folds look up the power p. A mean is rare if what the tables lose of the least values could show in it.
func (t *tile) useTables(p float64) {
	t.tables.fill(p)
	t.args.Tables = &t.tables.PowerTables
	if float64(t.args.Floor) < t.tables.exactFrom {
		t.args.LeastMean = max(t.args.LeastMean, t.tables.lost*0x1p24)
	}
}

func bySquares(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Squares(args) })
	wavg.On(t.path).SquareRoot(&t.args)
}

func byCubes(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Cubes(args) })
	wavg.On(t.path).CubeRoot(&t.args)
}

func byFlooredCubes(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).FlooredCubes(args) })
	wavg.On(t.path).CubeRoot(&t.args)
}

func byTables(t *tile) {
	t.startPowers()
	t.useTables(t.P)
	t.args.Root = split(1 / t.P)
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).TabledPowers(args) })
	wavg.On(t.path).TabledRoot(&t.args)
}

func bySquareRoots(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).SquareRoots(args) })
	wavg.On(t.path).SquaredMean(&t.args)
}

func byReciprocals(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Reciprocals(args) })
	wavg.On(t.path).HarmonicMean(&t.args)
}

func byLogarithms(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).Logarithms(args) })
	wavg.On(t.path).GeometricMean(&t.args)
}

func byLehmerSquares(t *tile) {
	t.startPowers()
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).LehmerSquares(args) })
	wavg.On(t.path).LehmerMean(&t.args)
}

func byLehmerTables(t *tile) {
	t.startPowers()
	t.useTables(t.P - 1)
	t.fold(func(path isa.Path, args *loop.Fold) { wavg.On(path).LehmerTabled(args) })
	wavg.On(t.path).LehmerMean(&t.args)
}

func split(x float64) loop.Split {
	return loop.Split{High: float32(x), Low: float32(x - float64(float32(x)))}
}
