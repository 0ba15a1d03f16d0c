package smooth

import (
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
			n := int(mask.Length(p.mask, row))
			room.extents[row], room.spans[row] = extent{0, n, n}, loop.Span{Start: row * p.rowStride, Steps: n}
		}
		return
	}
	kept, missed := p.keptBits(room.words[:], 0, p.rows*p.steps), 0
	for row := range p.spans {
		e := kept.extent(row*p.steps, p.steps)
		room.extents[row], room.spans[row] = e, loop.Span{Start: row*p.rowStride + e.first*p.dim, Steps: e.kept}
		missed += e.end - e.first - e.kept
	}
	if missed > 0 {
		room.compressGroup(p, kept)
	}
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
		room.padGroup(dst, rows, p.rowStride, dim)
		return
	}
	for row, e := range room.extents[:rows] {
		if e.first > 0 || e.kept == 0 {
			room.lead(dst[room.spans[row].Start-dim:][:dim], row, dim)
		}
	}
	steps := rows * p.steps
	expand(p.path, dst, 0, room.packed, dim, room.words[:(steps+63)/64], steps)
}

// padGroup writes the outputs on either side of each span.
func (room *packerRoom) padGroup(dst []float32, rows, rowStride, dim int) {
	for row, e := range room.extents[:rows] {
		outputs := dst[row*rowStride:][:rowStride]
		if e.kept == 0 {
			room.lead(outputs, row, dim)
			continue
		}
		if e.first > 0 {
			room.lead(outputs[:e.first*dim], row, dim)
		}
		if e.end*dim < rowStride {
			repeat(outputs[(e.end-1)*dim:], dim)
		}
	}
}

// lead writes the outputs of steps that come before a row's first kept one.
func (room *packerRoom) lead(outputs []float32, row, dim int) {
	if dim == 1 {
		fill(outputs, room.before[row])
		return
	}
	copy(outputs, room.before[row*dim:][:dim])
	repeat(outputs, dim)
}
