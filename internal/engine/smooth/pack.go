package smooth

import (
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A packer walks a masked panel as panels with nothing missing, for the kernels in which a missing step repeats the previous output.
// It gathers the kept steps in dst, and spreads their outputs when the next panel is asked for.
type packer struct {
	averages []float64 // of a stream, from which leading missing steps take their output
	rowByRow bool      // the kernel must not see padding

	row, rows int // those in hand start at row
	room      *scratch.Buffer[packerRoom]
}

// A call for each row of at most shortRow elements would cost more than smoothing what lies after its kept steps, so shortRows go together.
// No output depends on a later step, so whatever lies there reaches only outputs that are overwritten.
const shortRow, shortRows = 512, tileSize / shortRow

type packerRoom struct {
	extents [shortRows]extent
	words   [tileSize/64 + 2]uint64 // the flags of the short rows, or of a block of a lone one
	own     [shortRow / 64]uint64   // those of one short row
}

var packerPool scratch.Pool[packerRoom]

// An extent says that a row keeps so many of the steps in [first, end), both ends among them.
type extent struct{ first, end, kept int }

func (e extent) hasHoles() bool { return e.kept < e.end-e.first }

// next sets packed to the next panel, and reports whether there is one. It must be called until there is not.
func (k *packer) next(p, packed *panel) bool {
	if k.room == nil {
		k.room = packerPool.Get(1)
	}
	room, short := &k.room.Values[0], k.averages == nil && !k.rowByRow && p.rowStride <= shortRow
	if short {
		room.spreadShortRows(p, k.row, k.rows)
	} else if k.rows > 0 {
		room.spreadLoneRow(p, k.row)
	}
	for k.row += k.rows; k.row < p.rows; k.row++ {
		if k.rows = 1; short {
			k.rows = min(shortRows, p.rows-k.row)
		}
		packed.takeRows(p, k.row, k.rows)
		if short {
			room.packShortRows(packed)
		} else {
			room.packLoneRow(packed, k.averages)
		}
		if packed.mask = (mask.Mask{}); packed.steps > 0 {
			return true
		}
	}
	packerPool.Put(k.room)
	return false
}

// packShortRows brings the kept steps of each row to its start.
func (room *packerRoom) packShortRows(p *panel) {
	extents := room.extents[:p.rows]
	if mask.IsLengths(p.mask) {
		for row := range extents {
			n := int(mask.Length(p.mask, row))
			extents[row] = extent{0, n, n}
		}
		return
	}
	read.KeptBits(p.path, room.words[:], &p.mask, 0, p.rows*p.steps)
	padded := true
	for row := range extents {
		kept := cut(room.own[:], room.words[:], row*p.steps, p.steps)
		end := kept.after(keptStep, p.steps)
		extents[row] = extent{min(kept.next(keptStep, 0), end), end, kept.count(0)}
		padded = padded && extents[row].kept == end
	}
	if padded {
		return
	}
	for row, e := range extents {
		if dst, x := p.row(row); e.hasHoles() {
			compress(p.path, dst, x, p.dim, cut(room.own[:], room.words[:], row*p.steps, p.steps), p.steps)
		} else {
			copy(dst, x[e.first*p.dim:e.end*p.dim])
		}
	}
	p.x = p.dst
}

func (room *packerRoom) spreadShortRows(p *panel, first, rows int) {
	for row, e := range room.extents[:rows] {
		dst, _ := p.row(first + row)
		switch steps := e.end - e.first; {
		case e.kept == 0:
			clear(dst)
			continue
		case e.hasHoles():
			expand(p.path, dst, e.first, e.kept, p.dim, cut(room.own[:], room.words[:], row*p.steps+e.first, steps), steps)
		case e.first > 0:
			copy(dst[e.first*p.dim:], dst[:e.kept*p.dim])
		}
		if e.first > 0 {
			clear(dst[:e.first*p.dim])
		}
		repeat(dst[(e.end-1)*p.dim:], p.dim)
	}
}

// blockSteps is how many steps of a lone row are moved at once, so that no copy is long.
func blockSteps(dim int) int { return max(1, tileSize/dim) }

// flags is the bitmap of some steps of a row of p, which are at most tileSize.
func (room *packerRoom) flags(p *panel, row, first, steps int) bitmap {
	read.KeptBits(p.path, room.words[:], &p.mask, row*p.steps+first, steps)
	return cut(room.words[:], room.words[:], 0, steps)
}

func (room *packerRoom) extentOf(p *panel) (e extent) {
	if mask.IsLengths(p.mask) {
		n := int(mask.Length(p.mask, 0))
		return extent{0, n, n}
	}
	for step := 0; step < p.steps; step += tileSize {
		steps := min(tileSize, p.steps-step)
		kept := room.flags(p, 0, step, steps)
		if n := kept.count(0); n > 0 {
			if e.kept == 0 {
				e.first = step + kept.next(keptStep, 0)
			}
			e.end, e.kept = step+kept.after(keptStep, steps), e.kept+n
		}
	}
	return e
}

// packLoneRow writes the outputs before the first kept step of p's one row, and cuts p down to its kept steps, which it gathers there.
func (room *packerRoom) packLoneRow(p *panel, averages []float64) {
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
		n += compress(p.path, p.dst[n*dim:], x[step*dim:], dim, room.flags(p, 0, step, steps), steps)
		p.x = p.dst
	}
	room.extents[0], p.steps = e, e.kept
}

func (room *packerRoom) spreadLoneRow(p *panel, row int) {
	dst, _ := p.row(row)
	e := room.extents[0]
	for end, packed := e.end, e.kept; packed < end-e.first; end -= blockSteps(p.dim) {
		steps := min(blockSteps(p.dim), end-e.first)
		kept := room.flags(p, row, end-steps, steps)
		expand(p.path, dst[e.first*p.dim:], end-steps-e.first, packed, p.dim, kept, steps)
		packed -= kept.count(0)
	}
	repeat(dst[(e.end-1)*p.dim:], p.dim)
}
