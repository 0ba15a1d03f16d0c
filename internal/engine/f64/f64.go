// Package f64 pools in float64, and is right for any input. It is the engine of package kernels/f64,
// and what the float32 engines fall back on.
//
// A call is cut into tiles (tile.go). A formula goes over its tile in one pass or a few, each of which folds blocks of
// kept float64 into a partial (fold.go, block.go), and then finishes each output in plain Go. Where the first pass shows
// that float64's range was not enough, the formula folds again at a scale.
//
// Products are converted before they are added, so that no compiler fuses them and every machine gives the same bits.
package f64

import (
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// A Formula is a pooling kernel with its arguments. Each kind reads only those that its kernel has.
type Formula[F view.Float] struct {
	Kind                              Kind
	Side                              []F // the weights, scores or variances of the whole batch; nil weights are ones
	P, Floor, Temperature, Correction float64
}

// A Kind is named after its kernel. Sum, Mean and PowerMean stand for the weighted ones too.
type Kind uint8

// The kinds. Those up to Min do little but read, and those from PowerMean on take an exponential of each value.
const (
	Sum Kind = iota
	Mean
	Max
	Min
	PositionMean
	SoftmaxPool
	InverseVarianceMean
	MeanVariance
	MeanStdDev
	PowerMean
	GeM
	LehmerMean
	SoftmaxMean
	SoftArgmax
	LogSumExp
)

// The rough costs of a value.
const readCost, exponentialCost parallel.Cost = 80, 500

func (k Kind) cost() parallel.Cost {
	if k >= PowerMean {
		return exponentialCost
	}
	return readCost
}

// Pool sets dst, Count×Dim, and returns it. second, unless nil, receives the variance or the spread of a formula that has one.
func Pool[F view.Float](path isa.Path, dst, second []F, b *view.Batch[F], f *Formula[F]) []F {
	if len(dst) == 0 {
		return dst
	}
	if threads := parallel.Threads(b.Positions()*b.Dim, f.Kind.cost()); threads > 1 {
		b, f := *b, *f
		share(threads, &b, func(task parallel.Task) { PoolTask(path, dst, second, &b, &f, task) })
		return dst
	}
	PoolTask(path, dst, second, b, f, parallel.All(b))
	return dst
}

// share covers a batch with tasks, on several goroutines.
func share[F view.Float](threads int, b *view.Batch[F], work func(parallel.Task)) {
	parallel.Items(threads, b, parallel.Cut{Strip: loop.Outputs64, Long: partLen(b.Dim)}, work)
}

// PoolTask is Pool for the outputs of one task. It leaves the rest of dst and second alone.
func PoolTask[F view.Float](path isa.Path, dst, second []F, b *view.Batch[F], f *Formula[F], task parallel.Task) {
	t := borrowTile(path, b, f, task)
	for t.next() {
		t.pool()
		t.deliver(dst, &t.results)
		if second != nil {
			t.deliver(second, &t.secondResults)
		}
	}
	t.release()
}

// Redo replaces what is NaN or infinite in results, which hold the channels of one item from first on.
// It reads those channels of the batch, so they must not have been written over.
func Redo(path isa.Path, results []float32, b *view.Batch[float32], f *Formula[float32], item, first int) {
	rare := func(c int) bool { return !arith.IsFinite(float64(results[c])) }
	for lo := 0; lo < len(results); lo++ {
		if !rare(lo) {
			continue
		}
		hi := min(lo+loop.Outputs64, len(results))
		for !rare(hi - 1) {
			hi--
		}
		t := borrowTile(path, b, f, strip(item, first+lo, hi-lo))
		t.next()
		t.pool()
		for c, right := range t.results[:hi-lo] {
			if rare(lo + c) {
				results[lo+c] = float32(right)
			}
		}
		t.release()
		lo = hi - 1
	}
}

// strip is the task of some channels of one item.
func strip(item, first, channels int) parallel.Task {
	return parallel.Task{Item: item, End: item + 1, Channel: first, Channels: channels, Threads: 1}
}

// pool sets the tile's results, and its secondResults if the formula has them.
func (t *tile[F]) pool() {
	switch f := &t.formula; f.Kind {
	case Sum:
		t.sum(t.givenWeights())
	case Mean:
		t.mean(t.givenWeights())
	case PositionMean:
		t.mean(ranks)
	case SoftmaxPool:
		t.softmaxPool()
	case InverseVarianceMean:
		t.inverseVarianceMean()
	case Max:
		t.extreme(&greatest, loop.AllBits)
	case Min:
		t.extreme(&least, loop.AnyBits)
	case MeanVariance, MeanStdDev:
		t.meanAndSpread()
	case PowerMean:
		t.powerMean(noFloor)
	case GeM:
		t.powerMean(f.Floor)
	case LehmerMean:
		t.lehmerMean()
	case SoftmaxMean:
		t.softmaxMean()
	case SoftArgmax:
		t.softArgmax()
	case LogSumExp:
		t.logSumExp()
	}
}
