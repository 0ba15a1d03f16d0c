package kernels_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// emptyBatches lack items, positions or channels, in each way that a view can.
func emptyBatches(dim int) (batches []kernels.Batch) {
	batches = append(batches, kernels.Sequences(nil, 0, 0, dim), kernels.Sequences(nil, 0, 3, dim), kernels.Sequences(nil, 3, 0, dim), kernels.Stack(nil))
	for _, n := range []int{0, 4} {
		x := ripple[float32](n * dim)
		views := []kernels.Batch{kernels.Sequences(x, 1, n, dim), kernels.Float16(make([]uint16, n*dim)).Sequences(1, n, dim)}
		if dim > 0 {
			views = append(views, kernels.Lookup(kernels.Float32(x), dim, make([]int, n)))
		}
		if dim > 0 && n > 0 {
			noTable := kernels.Lookup(kernels.Float32([]float32{}), dim, make([]int, n)).Masked(kernels.MaskOf(make([]bool, n)))
			batches, views = append(batches, noTable), append(views, noTable)
		}
		for _, b := range views {
			for _, spans := range []kernels.Spans{
				{}, kernels.Offsets([]int{}), kernels.Offsets([]int{0}), kernels.Offsets([]int{n, n, n}),
				kernels.Ranges([]int{}, []int{}), kernels.Ranges([]int{0, n}, []int{0, n}),
			} {
				batches = append(batches, b.Split(spans))
			}
		}
	}
	return batches
}

func TestEveryKernelTakesEmptyBatches(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		eachBatchKernel(t, func(t *testing.T, name string, call func(*batchCall)) {
			for _, dim := range []int{0, 2, 70} {
				for i, b := range emptyBatches(dim) {
					c := newBatchCall(b, len(kernels.Softmax(nil, b, 1))/max(b.Dim, 1))
					if b.Dim == 0 {
						c = newBatchCall(b, len(c.attention.Scores(nil, b)))
					}
					var refusal any
					func() {
						defer func() { refusal = recover() }()
						call(c)
					}()
					_, crashed := refusal.(runtime.Error)
					needsSteps := strings.HasSuffix(name, ".Fit") || strings.HasSuffix(name, ".Init")
					if crashed || refusal != nil && !needsSteps {
						t.Fatalf("batch %d, of %d×%d×%d: %v", i, b.Count, b.Len, b.Dim, refusal)
					}
					for _, out := range [][]float32{c.pooled, c.mapped, c.byW} {
						if slices.ContainsFunc(out, func(x float32) bool { return x != out[0] || x != untouched && x != 0 && name != "LogSumExp" }) {
							t.Fatalf("batch %d, of %d×%d×%d, gives %v", i, b.Count, b.Len, b.Dim, out)
						}
					}
				}
			}
		})
	})
}

func TestGeMBackwardOfNoItemsIsZero(t *testing.T) {
	testkit.OnEveryPath(t, func(t *testing.T) {
		dx := tensorOf(2, untouched)
		dp := kernels.GeMBackward(dx, vectorOf(1, 2).Split(kernels.Offsets([]int{0})), 3, 1e-6, nil)
		requireSameBits(t, append(dx, float32(dp)), tensorOf(3, 0))
	})
}

func TestAShapeWithoutValuesAllocatesNoMoreThanTheLimit(t *testing.T) {
	const huge = math.MaxInt32
	b := kernels.Lookup(kernels.Float32([]float32{}), huge, []int{-1}).Masked(kernels.MaskOf([]bool{false}))
	for i, call := range []func(){
		func() { kernels.TimedEMA(nil, b, nil, 1, kernels.Debiased) },
		func() { generic.TimedEMA(nil, b, nil, 1, kernels.Debiased) },
		func() { (&kernels.EMAStream{Decay: 0.5}).Smooth(nil, b) },
		func() { kernels.Mean(nil, b) },
		func() { kernels.Softmax(nil, b, 1) },
		func() { new(kernels.MeanAccumulator).Add(b, nil) },
		func() { new(kernels.MeanAccumulator).Add(kernels.Batch{Count: huge, Len: 1}, nil) },
		func() { kernels.NewAttention(nil, nil, []float32{1}).Scores(nil, kernels.Batch{Count: 1, Len: huge}) },
		func() { kernels.GatherMean(nil, nil, huge, []int{}, nil) },
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) { testkit.Panics(t, "above the limit", call) })
	}
}
