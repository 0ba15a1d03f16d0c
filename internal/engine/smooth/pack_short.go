package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// The kept steps of each short row become its run, which stays in place if only padding is missing.
// If any row has holes, the whole group is compressed as one series, so that a row costs little more than its steps.

// packGroup gives p the runs of its kept steps.
func (room *packerRoom) packGroup(p *panel, averages []float64) {
	p.runs, p.threads, room.packed = room.runs[:p.rows], 1, 0
	var kept bitmap
	holes := 0
	if mask.IsLengths(p.mask) {
		for row := range p.runs {
			p.place(row, 0, int(mask.Length(p.mask, row)))
		}
	} else {
		kept = p.keptBits(room.words[:], 0, p.rows*p.steps)
		for row := range p.runs {
			e := kept.extent(row*p.steps, p.steps)
			p.place(row, e.first, e.kept)
			holes += e.end - e.first - e.kept
		}
	}
	if room.noteBefore(p, averages); holes > 0 {
		room.compressGroup(p, kept)
	}
}

// noteBefore notes the output of the steps that come before each run, since the kernel is about to change the averages.
func (room *packerRoom) noteBefore(p *panel, averages []float64) {
	dim := p.dim
	if averages == nil {
		clear(room.before[:p.rows*dim])
		return
	}
	averages = averages[p.item*dim:]
	for row, run := range p.runs {
		if run.Start == row*p.rowStride {
			continue
		}
		before := room.before[row*dim:][:dim]
		for c, v := range averages[row*dim:][:len(before)] {
			before[c] = float32(v)
		}
	}
}

// place gives a row the run of so many steps from first on. With none, all its steps come before the run.
func (p *panel) place(row, first, steps int) {
	if steps == 0 {
		first = p.steps
	}
	p.runs[row] = loop.RowRun{Start: row*p.rowStride + first*p.dim, Steps: steps}
}

// compressGroup keeps the first step of every row, though not in its run if it is missing.
// That leaves a place for the output that the row's leading missing steps repeat.
func (room *packerRoom) compressGroup(p *panel, kept bitmap) {
	n := 0
	for row := range p.runs {
		step := uint(row * p.steps)
		n += int(^kept[step/64] >> (step % 64) & 1)
		kept[step/64] |= 1 << (step % 64)
		p.runs[row].Start = n * p.dim
		n += p.runs[row].Steps
	}
	room.packed = compress(p.path, room.values[:], p.x, p.dim, kept, p.rows*p.steps)
	p.x = room.values[:]
}

// spreadGroup writes the outputs of the missing steps of some rows of p.
func (room *packerRoom) spreadGroup(p *panel, first, rows int) {
	dst, dim := p.dst[first*p.rowStride:], p.dim
	if room.packed == 0 {
		wavg.On(p.path).PadRuns(&loop.Padding{Dst: &dst[0], Before: &room.before[0], Runs: &room.runs[0], Rows: rows, RowStride: p.rowStride, Dim: dim})
		return
	}
	end := 0 // of the run before; a gap after it is the place that compressGroup left
	for row, run := range room.runs[:rows] {
		for c := range run.Start - end {
			dst[end+c] = room.before[row*dim+c]
		}
		end = run.Start + run.Steps*dim
	}
	steps := rows * p.steps
	expand(p.path, dst, 0, room.packed, dim, room.words[:(steps+63)/64], steps)
}
