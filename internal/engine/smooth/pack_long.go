package smooth

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A long row is packed by itself, in dst.

// blockSteps is how many steps of a long row are moved at once, so that no copy is long.
func blockSteps(dim int) int { return max(1, tileSize/dim) }

func (room *packerRoom) extentOf(p *panel) (e extent) {
	if mask.IsLengths(p.mask) {
		n := int(mask.Length(p.mask, 0))
		return extent{0, n, n}
	}
	for step := 0; step < p.steps; step += tileSize {
		steps := min(tileSize, p.steps-step)
		if block := p.keptBits(room.words[:], step, steps).extent(0, steps); block.kept > 0 {
			if e.kept == 0 {
				e.first = step + block.first
			}
			e.end, e.kept = step+block.end, e.kept+block.kept
		}
	}
	return e
}

// packLongRow writes the outputs before the first kept step of p's one row, and cuts p down to its kept steps, which it gathers there.
func (room *packerRoom) packLongRow(p *panel, averages []float64) {
	dst, x := p.row(0)
	e, dim := room.extentOf(p), p.dim
	if e.kept == 0 {
		e.first, e.end = p.steps, p.steps
	}
	if averages == nil || e.first == 0 {
		view.Clear(dst[:e.first*dim])
	} else {
		for c, v := range averages[p.item*dim:][:dim] {
			dst[c] = float32(v)
		}
		repeat(dst[:e.first*dim], dim)
	}
	p.dst, p.x = dst[e.first*dim:], x[e.first*dim:]
	for step, n := e.first, 0; step < e.end && e.hasHoles(); step += blockSteps(dim) {
		steps := min(blockSteps(dim), e.end-step)
		n += compress(p.path, p.dst[n*dim:], x[step*dim:], dim, p.keptBits(room.words[:], step, steps), steps)
		p.x = p.dst
	}
	room.extent, p.steps = e, e.kept
}

func (room *packerRoom) spreadLongRow(p *panel, row int) {
	dst, _ := p.row(row)
	e := room.extent
	for end, packed := e.end, e.kept; packed < end-e.first; end -= blockSteps(p.dim) {
		steps := min(blockSteps(p.dim), end-e.first)
		kept := p.keptBits(room.words[:], row*p.steps+end-steps, steps)
		expand(p.path, dst[e.first*p.dim:], end-steps-e.first, packed, p.dim, kept, steps)
		packed -= kept.count(0)
	}
	repeat(dst[(e.end-1)*p.dim:], p.dim)
}

// repeat fills s with its first n values.
func repeat(s []float32, n int) {
	for done := n; done < len(s); {
		size := min(n, len(s)-done)
		view.Copy(s[done:][:size], s[:size])
		if done += size; n < tileChannels {
			n = done
		}
	}
}
