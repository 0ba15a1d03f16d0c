package kernels_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/kernels"
)

// batchCall holds a batch, and every other argument that a kernel could take with it.
type batchCall struct {
	b                     kernels.Batch
	pooled, second        []float32 // outputs of Count×Dim
	mapped, secondMapped  []float32 // outputs for each value
	eachPosition          []float32 // an output for each position
	side, dy, query       []float32
	attention             *kernels.Attention
	mean                  kernels.MeanAccumulator
	power                 *kernels.PowerAccumulator
	softmax               *kernels.SoftmaxAccumulator
	stream                kernels.EMAStream
	timed                 kernels.TimedEMAStream
	holt                  kernels.Holt
	winters               kernels.HoltWinters
	byW, byBias, byHidden []float32
}

// untouched fills the outputs of a batchCall.
const untouched = -77

func newBatchCall(b kernels.Batch, positions int) *batchCall {
	const hidden = 3
	return &batchCall{
		b: b, pooled: tensorOf(b.Count*b.Dim, untouched), second: tensorOf(b.Count*b.Dim, untouched),
		mapped: tensorOf(positions*b.Dim, untouched), secondMapped: tensorOf(positions*b.Dim, untouched), eachPosition: tensorOf(positions, untouched),
		side: ripple[float32](positions), dy: tensorOf(b.Count*b.Dim, 1), query: tensorOf(b.Dim, 0.1),
		attention: kernels.NewAttention(tensorOf(hidden*b.Dim, 0.01), nil, tensorOf(hidden, 1)),
		byW:       tensorOf(hidden*b.Dim, untouched), byBias: tensorOf(hidden, untouched), byHidden: tensorOf(hidden, untouched),
		power: kernels.NewPowerAccumulator(2.5), softmax: kernels.NewSoftmaxAccumulator(1),
		stream: kernels.EMAStream{Decay: 0.9}, timed: kernels.TimedEMAStream{HalfLife: 3},
		holt: kernels.Holt{Alpha: 0.5, Beta: 0.1}, winters: kernels.HoltWinters{Alpha: 0.5, Beta: 0.1, Gamma: 0.1, Period: 2},
	}
}

func (c *batchCall) wroteSomething() bool {
	outputs := slices.Concat(c.pooled, c.second, c.mapped, c.secondMapped, c.eachPosition, c.byW, c.byBias, c.byHidden)
	return slices.ContainsFunc(outputs, func(x float32) bool { return x != untouched })
}

// batchKernels calls each function and method that takes a Batch.
var batchKernels = map[string]func(c *batchCall){
	"Sum":                 func(c *batchCall) { kernels.Sum(c.pooled, c.b) },
	"Mean":                func(c *batchCall) { kernels.Mean(c.pooled, c.b) },
	"WeightedSum":         func(c *batchCall) { kernels.WeightedSum(c.pooled, c.b, c.side) },
	"WeightedMean":        func(c *batchCall) { kernels.WeightedMean(c.pooled, c.b, c.side) },
	"PositionMean":        func(c *batchCall) { kernels.PositionMean(c.pooled, c.b) },
	"Max":                 func(c *batchCall) { kernels.Max(c.pooled, c.b) },
	"Min":                 func(c *batchCall) { kernels.Min(c.pooled, c.b) },
	"First":               func(c *batchCall) { kernels.First(c.pooled, c.b) },
	"Last":                func(c *batchCall) { kernels.Last(c.pooled, c.b) },
	"PowerMean":           func(c *batchCall) { kernels.PowerMean(c.pooled, c.b, 2.5) },
	"WeightedPowerMean":   func(c *batchCall) { kernels.WeightedPowerMean(c.pooled, c.b, c.side, 0) },
	"GeM":                 func(c *batchCall) { kernels.GeM(c.pooled, c.b, 3, 1e-6) },
	"LehmerMean":          func(c *batchCall) { kernels.LehmerMean(c.pooled, c.b, 2) },
	"Softmax":             func(c *batchCall) { kernels.Softmax(c.mapped, c.b, 1) },
	"SoftmaxPool":         func(c *batchCall) { kernels.SoftmaxPool(c.pooled, c.b, c.side, 1) },
	"SoftmaxMean":         func(c *batchCall) { kernels.SoftmaxMean(c.pooled, c.b, 1) },
	"SoftArgmax":          func(c *batchCall) { kernels.SoftArgmax(c.pooled, c.b, 1) },
	"LogSumExp":           func(c *batchCall) { kernels.LogSumExp(c.pooled, c.b, 1) },
	"InverseVarianceMean": func(c *batchCall) { kernels.InverseVarianceMean(c.pooled, c.second, c.b, c.side) },
	"InverseVariancePool": func(c *batchCall) { kernels.InverseVariancePool(c.pooled, c.eachPosition, c.b) },
	"MinErrorPool":        func(c *batchCall) { kernels.MinErrorPool(c.pooled, c.eachPosition, c.b) },
	"QueryPool":           func(c *batchCall) { kernels.QueryPool(c.pooled, nil, c.b, c.query, 1) },
	"MeanVariance":        func(c *batchCall) { kernels.MeanVariance(c.pooled, c.second, c.b, c.side, 1) },
	"MeanStdDev":          func(c *batchCall) { kernels.MeanStdDev(c.pooled, c.second, c.b, nil, 0) },

	"MeanAccumulator.Add":    func(c *batchCall) { c.mean.Add(c.b, c.side) },
	"PowerAccumulator.Add":   func(c *batchCall) { c.power.Add(c.b, c.side) },
	"SoftmaxAccumulator.Add": func(c *batchCall) { c.softmax.Add(c.b, c.side) },

	"Attention.Scores": func(c *batchCall) { c.attention.Scores(c.eachPosition, c.b) },
	"Attention.Pool":   func(c *batchCall) { c.attention.Pool(c.pooled, nil, c.b) },
	"Attention.Backward": func(c *batchCall) {
		c.attention.Backward(kernels.AttentionGradients{X: c.mapped, W: c.byW, Bias: c.byBias, V: c.byHidden}, c.b, c.dy)
	},
	"WeightedMeanBackward": func(c *batchCall) { kernels.WeightedMeanBackward(c.mapped, c.eachPosition, c.b, c.side, c.dy) },
	"SoftmaxPoolBackward":  func(c *batchCall) { kernels.SoftmaxPoolBackward(c.mapped, c.eachPosition, c.b, c.side, 1, c.dy) },
	"GeMBackward":          func(c *batchCall) { kernels.GeMBackward(c.mapped, c.b, 3, 1e-6, c.dy) },

	"CumulativeMean":        func(c *batchCall) { kernels.CumulativeMean(c.mapped, c.b) },
	"SMA":                   func(c *batchCall) { kernels.SMA(c.mapped, c.b, 3) },
	"WMA":                   func(c *batchCall) { kernels.WMA(c.mapped, c.b, 20) },
	"SMAStdDev":             func(c *batchCall) { kernels.SMAStdDev(c.mapped, c.secondMapped, c.b, 3, 1) },
	"WeightedSMA":           func(c *batchCall) { kernels.WeightedSMA(c.mapped, c.b, c.side, 3) },
	"MovingMax":             func(c *batchCall) { kernels.MovingMax(c.mapped, c.b, 3) },
	"MovingMin":             func(c *batchCall) { kernels.MovingMin(c.mapped, c.b, 3) },
	"EMA":                   func(c *batchCall) { kernels.EMA(c.mapped, c.b, 0.9, kernels.Debiased) },
	"EMAStdDev":             func(c *batchCall) { kernels.EMAStdDev(c.mapped, c.secondMapped, c.b, 0.9, kernels.Debiased, 1) },
	"TimedEMA":              func(c *batchCall) { kernels.TimedEMA(c.mapped, c.b, nil, 3, kernels.Debiased) },
	"EMAStream.Smooth":      func(c *batchCall) { c.stream.Smooth(c.mapped, c.b) },
	"TimedEMAStream.Smooth": func(c *batchCall) { c.timed.Smooth(c.mapped, c.b, nil) },
	"Holt.Smooth":           func(c *batchCall) { c.holt.Smooth(c.mapped, c.b) },
	"Holt.Predict":          func(c *batchCall) { c.holt.Predict(c.mapped, c.b) },
	"Holt.Fit":              func(c *batchCall) { c.holt.Fit(c.b) },
	"HoltWinters.Smooth":    func(c *batchCall) { c.winters.Smooth(c.mapped, c.b) },
	"HoltWinters.Predict":   func(c *batchCall) { c.winters.Predict(c.mapped, c.b) },
	"HoltWinters.Init":      func(c *batchCall) { c.winters.Init(c.b) },
	"HoltWinters.Fit":       func(c *batchCall) { c.winters.Fit(c.b) },
}

// eachBatchKernel runs a test for all but those whose name ends in one of the given ways.
func eachBatchKernel(t *testing.T, test func(t *testing.T, name string, call func(*batchCall)), except ...string) {
	for name, call := range batchKernels {
		if !slices.ContainsFunc(except, func(end string) bool { return strings.HasSuffix(name, end) }) {
			t.Run(name, func(t *testing.T) { test(t, name, call) })
		}
	}
}

func TestBatchKernelsAreAllListed(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	found := 0
	for _, file := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range source.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || !fn.Name.IsExported() || !slices.ContainsFunc(fn.Type.Params.List, func(p *ast.Field) bool { return types.ExprString(p.Type) == "Batch" }) {
				continue
			}
			name := fn.Name.Name
			if fn.Recv != nil {
				name = strings.TrimPrefix(types.ExprString(fn.Recv.List[0].Type), "*") + "." + name
			}
			if found++; batchKernels[name] == nil {
				t.Errorf("batchKernels lacks %s", name)
			}
		}
	}
	if found != len(batchKernels) {
		t.Errorf("%d functions take a Batch, and %d are listed", found, len(batchKernels))
	}
}
