package smooth

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
)

// Each short row of a group becomes a span. Between padding its steps stay where they are.
// If any row has holes, the whole group is compressed as one series, so that a row costs little more than its steps.

// packGroup gives p the spans of its kept steps.
func (room *packerRoom) packGroup(p *panel, averages []float64) {
	before := room.before[:p.rows*p.dim]
	if averages == nil {
		clear(before)
	} else {
		for i, v := range averages[p.item*p.dim:][:len(before)] {
			before[i] = float32(v)
		}
	}
	p.spans, p.threads, room.packed = room.spans[:p.rows], 1, 0
	if mask.IsLengths(p.mask) {
		for row := range p.spans {
			p.place(row, 0, int(mask.Length(p.mask, row)))
		}
		return
	}
	kept, missed := p.keptBits(room.words[:], 0, p.rows*p.steps), 0
	for row := range p.spans {
		e := kept.extent(row*p.steps, p.steps)
		p.place(row, e.first, e.kept)
		missed += e.end - e.first - e.kept
	}
	if missed > 0 {
		room.compressGroup(p, kept)
	}
}

// place gives a row the span of so many steps from first on. With none, all its steps come before the span.
func (p *panel) place(row, first, steps int) {
	if steps == 0 {
		first = p.steps
	}
	p.spans[row] = loop.Span{Start: row*p.rowStride + first*p.dim, Steps: steps}
}

// compressGroup keeps the first step of every row, though not in its span if it is missing.
// That leaves a place for the output that the row's leading missing steps repeat.
func (room *packerRoom) compressGroup(p *panel, kept bitmap) {
	n := 0
	for row := range p.spans {
		step := uint(row * p.steps)
		n += int(^kept[step/64] >> (step % 64) & 1)
		kept[step/64] |= 1 << (step % 64)
		p.spans[row].Start = n * p.dim
		n += p.spans[row].Steps
	}
	room.packed = compress(p.path, room.values[:], p.x, p.dim, kept, p.rows*p.steps)
	p.x = room.values[:]
}

// spreadGroup writes the outputs of the missing steps of some rows of p.
func (room *packerRoom) spreadGroup(p *panel, first, rows int) {
	dst, dim := p.dst[first*p.rowStride:], p.dim
	if room.packed == 0 {
		wavg.PadSpans(p.path, &loop.Padding{Dst: &dst[0], Before: &room.before[0], Spans: &room.spans[0], Rows: rows, RowStride: p.rowStride, Dim: dim})
		return
	}
	end := 0
	for row, span := range room.spans[:rows] {
		for c := range span.Start - end {
			dst[end+c] = room.before[row*dim+c]
		}
		end = span.Start + span.Steps*dim
	}
	steps := rows * p.steps
	expand(p.path, dst, 0, room.packed, dim, room.words[:(steps+63)/64], steps)
}
