package smooth

import (
	"bytes"
	"encoding/binary"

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
	var flags []uint8
	if !mask.KeepsAll(p.mask) {
		buffer := flagPool.Get(2*tileSize + loop.KeepSlack)
		defer flagPool.Put(buffer)
		flags, args.Keep, args.KeepStride, args.KeepPerChannel = buffer.Values, &buffer.Values[tileSize], stride, true
	}
	f.moveSeason(season.Values, p, from, stride, false)
	move := loop.Transposition{Columns: &values.Values[0], Count: p.rows, RowStride: p.rowStride, Stride: stride}
	for step := from; step < p.steps; step += args.Steps {
		args.Steps = min(chainSteps-step%chainSteps, p.steps-step)
		if entries > 0 {
			args.Season, args.Phase = &season.Values[0], (step-from)%entries
		}
		args.Masked = flags != nil && p.spellAbreast(flags[tileSize:], flags, step, args.Steps)
		move.Rows, move.Len = &p.x[step], args.Steps
		wavg.RowsToColumns(p.path, &move)
		wavg.HoltSteps(p.path, &args)
		move.Rows = &p.dst[step]
		wavg.ColumnsToRows(p.path, &move)
	}
	f.moveSeason(season.Values, p, from, stride, true)
}

// spellAbreast reports whether any of some steps is missing. If so, it writes their flags to columns, steps×abreastRows, by way of room.
func (p *panel) spellAbreast(columns, room []uint8, first, steps int) bool {
	room = room[:p.rows*steps]
	if steps == p.steps {
		mask.Spell(room, p.mask, 0, p.steps)
	}
	for row := 0; row < p.rows && steps < p.steps; row++ {
		mask.Spell(room[row*steps:][:steps], p.mask, row*p.steps+first, p.steps)
	}
	if bytes.IndexByte(room, 0) < 0 {
		return false
	}
	for row := 0; row < p.rows; row += 8 {
		for step := 0; step < steps; step += 8 {
			transposeBytes(columns[step*abreastRows+row:cap(columns)], abreastRows, room[row*steps+step:cap(room)], steps)
		}
	}
	return true
}

// transposeBytes moves a square of 8×8, by swapping its off-diagonal blocks of 1, 2 and 4.
func transposeBytes(dst []uint8, dstStride int, src []uint8, stride int) {
	swap := func(a, b uint64, bits int, low uint64) (_, _ uint64) {
		differ := (a>>bits ^ b) & low
		return a ^ differ<<bits, b ^ differ
	}
	const ones, twos, fours = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff
	load := func(i int) uint64 { return binary.LittleEndian.Uint64(src[i*stride:]) }
	store := func(i int, a, b uint64) {
		a, b = swap(a, b, 32, fours)
		binary.LittleEndian.PutUint64(dst[i*dstStride:], a)
		binary.LittleEndian.PutUint64(dst[(i+4)*dstStride:], b)
	}
	r0, r1 := swap(load(0), load(1), 8, ones)
	r2, r3 := swap(load(2), load(3), 8, ones)
	r4, r5 := swap(load(4), load(5), 8, ones)
	r6, r7 := swap(load(6), load(7), 8, ones)
	r0, r2 = swap(r0, r2, 16, twos)
	r1, r3 = swap(r1, r3, 16, twos)
	r4, r6 = swap(r4, r6, 16, twos)
	r5, r7 = swap(r5, r7, 16, twos)
	store(0, r0, r4)
	store(1, r1, r5)
	store(2, r2, r6)
	store(3, r3, r7)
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
