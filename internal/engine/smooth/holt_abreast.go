package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/series"
)

// Rows of one channel go abreast, each in a lane: abreastRows at a time, and no fewer than fewestAbreast.
const abreastRows, fewestAbreast = 32, 4

// abreast takes groups of rows alone until all have started, and from there on together.
func (f *forecaster) abreast(p *panel) {
	var part panel
	for row := 0; row < p.rows; {
		var from [abreastRows]int
		n, together, finished := 0, 0, 0
		for ; n < min(abreastRows, p.rows-row); n++ {
			if f.Waits(p.item + row + n) {
				from[n] = f.start(p, row+n)
			}
			if from[n] == p.steps { // it would hold up the others to the end
				finished = 1
				break
			}
			together = max(together, from[n])
		}
		if n < fewestAbreast {
			together = p.steps
		}
		for i, step := range from[:n] {
			if step < together {
				part.takeRows(p, row+i, 1)
				f.advance(&part, step, together)
			}
		}
		if together < p.steps {
			part.takeRows(p, row, n)
			f.asChannels(&part, together)
		}
		row += n + finished
	}
}

// asChannels transposes some rows from a step on, a tile at a time, and smooths them as the channels of one.
func (f *forecaster) asChannels(p *panel, from int) {
	const stride = abreastRows
	entries := min(f.Period, p.steps-from)
	values, season := scratch.Float32.Get(tileSize), scratch.Float64.Get(entries*stride)
	defer scratch.Float32.Put(values)
	defer scratch.Float64.Put(season)

	var args loop.Holt
	f.prepare(&args)
	args.Dst, args.X, args.Rows, args.Channels, args.Dim = &values.Values[0], &values.Values[0], 1, p.rows, stride
	args.Level, args.Trend, args.Period, args.Flush = &f.Level[p.item], &f.Trend[p.item], entries, true
	var marked []float32
	if !mask.KeepsAll(p.mask) {
		buffer := scratch.Float32.Get(tileSize)
		defer scratch.Float32.Put(buffer)
		marked = buffer.Values
	}
	f.moveSeason(season.Values, p, from, stride, false)
	move := loop.Transposition{Columns: &values.Values[0], Count: p.rows, Stride: stride}
	for step := from; step < p.steps; step += args.Steps {
		args.Steps = min(chainSteps-step%chainSteps, p.steps-step)
		if entries > 0 {
			args.Season, args.Phase = &season.Values[0], (step-from)%entries
		}
		move.Rows, move.RowStride, move.Len = &p.x[step], p.rowStride, args.Steps
		if args.Marked = marked != nil && p.markMissing(marked, step, args.Steps); args.Marked {
			move.Rows, move.RowStride = &marked[0], args.Steps
		}
		wavg.On(p.path).RowsToColumns(&move)
		wavg.On(p.path).HoltSteps(&args)
		move.Rows, move.RowStride = &p.dst[step], p.rowStride
		wavg.On(p.path).ColumnsToRows(&move)
	}
	f.moveSeason(season.Values, p, from, stride, true)
}

// moveSeason copies the terms of p's rows, from the entry of a step on, to columns that are stride long, or back from them.
func (f *forecaster) moveSeason(columns []float64, p *panel, step, stride int, back bool) {
	period := f.Period
	for e := 0; e*stride < len(columns); e++ {
		column, terms := columns[e*stride:][:p.rows], f.Season[p.item*period+series.Turn(f.Phase, step+e, period):]
		if back {
			for row, term := range column {
				terms[row*period] = term
			}
			continue
		}
		for row := range column {
			column[row] = terms[row*period]
		}
	}
}
