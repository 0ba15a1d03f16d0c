package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// Forecast is that of a kernels.Holt or a kernels.HoltWinters.
func Forecast[F view.Float](path isa.Path, dst []F, steps, dim int, m *series.Model) []F {
	if len(dst) == 0 || len(m.Level) == 0 {
		view.Clear(dst)
		return dst
	}
	future := view.Batch[F]{Data: dst, Count: len(m.Level) / dim, Len: steps, Dim: dim} // whose values are not read
	return run(forecast[F]{*m}, &job[F]{path: path, dst: dst}, &future)
}

type forecast[F view.Float] struct{ series.Model }

func (f forecast[F]) smoothPanel(p panel[F]) {
	var args loop.HoltForecast
	args.Period, args.Multiplicative, args.Phi = f.Period, f.Multiplicative, f.Phi
	p.eachTile(&args.Tile, p.tileSteps(), func(row, step int) {
		if args.Reach = args.EndReach; step == 0 {
			args.Reach = 0
		}
		args.Level, args.Trend = p.locateState(&f.Model, &args.Seasons, row, step)
		wavg.On(p.pathFor(0)).HoltForecast(&args)
	})
}
