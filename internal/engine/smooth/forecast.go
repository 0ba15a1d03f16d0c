package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/series"
	"github.com/wavg/wavg/internal/view"
)

// Forecast is that of a kernels.Holt or a kernels.HoltWinters.
func Forecast(path isa.Path, dst []float32, steps, dim int, m *series.Model) []float32 {
	if len(dst) == 0 || len(m.Level) == 0 {
		view.Clear(dst)
		return dst
	}
	forecast(m, &panel{
		path: path, dst: dst, x: dst,
		rows: len(m.Level) / dim, steps: steps, channels: dim, rowStride: steps * dim, dim: dim,
		threads: parallel.Threads(len(dst), laneCost),
	})
	return dst
}

func forecast(m *series.Model, p *panel) {
	switch {
	case p.sharesChannels():
		shared := *m
		p.shareChannels(func(strip panel) { forecast(&shared, &strip) })
		return
	case p.channels > tileChannels:
		p.eachStrip(0, p.channels, func(strip panel) { forecast(m, &strip) })
		return
	}
	var args loop.HoltForecast
	args.Period, args.Multiplicative, args.Phi = m.Period, m.Multiplicative, m.Phi
	rows, steps := p.tileShape()
	for row := 0; row < p.rows; row += rows {
		first := (p.item + row) * p.dim
		args.Level, args.Trend, args.EndReach = &m.Level[first+p.channel], &m.Trend[first+p.channel], 0
		for step := 0; step < p.steps; step += steps {
			p.tile(&args.Tile, row, rows, step, steps)
			if args.Reach = args.EndReach; m.Period > 0 {
				args.Season, args.Phase = &m.Season[first*m.Period+p.channel], series.Turn(m.Phase, step, m.Period)
			}
			wavg.On(p.pathFor(0)).HoltForecast(&args)
		}
	}
}
