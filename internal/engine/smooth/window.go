package smooth

import (
	"github.com/wavg/wavg/internal/engine/window"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/moving"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// Moving writes a statistic of the window that ends at each step. Only a weighted mean has weights.
func Moving[F view.Float](path isa.Path, dst []F, b *view.Batch[F], weights []F, s moving.Statistic) []F {
	const cost parallel.Cost = 300
	return run(movingWindow[F]{s}, &job[F]{path: path, dst: dst, weights: weights, cost: cost}, b)
}

// MovingMean is Moving for a Mean or a RisingMean of float32, which have quicker ways for the shortest windows and the longest.
//
//go:noinline
func MovingMean(path isa.Path, dst []float32, b *view.Batch[float32], s moving.Statistic) []float32 {
	return run(movingMean{s}, &job[float32]{path: path, dst: dst}, b)
}

type movingWindow[F view.Float] struct{ moving.Statistic }

func (m movingWindow[F]) smoothPanel(p panel[F]) {
	if (p.span == 1 || m.Window == 1) && m.Kind != moving.Deviation && m.Kind != moving.WeightedMean {
		p.copyValues()
		return
	}
	window.Slide(&window.Panel[F]{
		Path: p.path, Dst: p.dst, X: p.x, Weights: p.weights, Runs: p.runs,
		Rows: p.rows, Steps: p.steps, Channels: p.channels, RowStride: p.rowStride, Dim: p.dim,
	}, m.Statistic)
}

type movingMean struct{ moving.Statistic }

func (m movingMean) smoothPanel(p panel[float32]) {
	switch short := (shortMean{m.Window, m.Kind == moving.RisingMean}); {
	case p.span == 1 || m.Window == 1:
		p.copyValues()
	case m.Window >= p.span:
		p.growingMean(short.rising)
	case short.isQuicker(p.dim):
		short.smooth(&p)
	default:
		movingWindow[float32](m).smoothPanel(p)
	}
}
