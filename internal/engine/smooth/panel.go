package smooth

import (
	"encoding/binary"
	"unsafe"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

// A panel is some channels of several items that have one length, each a row.
// Channel c of step t of row r is element r·rowStride + t·dim + c of dst and of x, which may be the same slice.
type panel[F view.Float] struct {
	path                  isa.Path
	dst, x                []F
	weights               []F           // unless nil, that of element i is weights[i/dim]
	runs                  []loop.RowRun // unless nil, they say where each row starts instead, and how many steps it has
	rows, steps, channels int
	rowStride, dim        int
	threads               int // how many goroutines may share its channels

	// These say where the panel comes from. They stay as they are when its kept steps are gathered.
	item, position, channel int       // where it starts in its batch
	span                    int       // the steps of an item, masked ones included
	mask                    mask.Mask // of rows×span steps
	masked                  bool      // the batch has a mask
}

// takeRows makes p some rows of another panel.
func (p *panel[F]) takeRows(of *panel[F], first, count int) {
	*p = *of
	if of.runs == nil {
		p.skip(first * of.rowStride)
	} else {
		p.runs = of.runs[first:][:count]
	}
	p.rows, p.item, p.position = count, of.item+first, of.position+first*of.span
	if p.masked {
		p.mask = mask.Items(of.mask, first, count, of.span)
	}
}

// takeRow makes p one row of another panel, without a run, and reports whether it has any steps.
func (p *panel[F]) takeRow(of *panel[F], row int) bool {
	if p.takeRows(of, row, 1); p.runs != nil {
		p.skip(p.runs[0].Start)
		p.steps, p.runs = p.runs[0].Steps, nil
	}
	return p.steps > 0
}

// skip moves the start of the panel on by some elements, which are whole steps.
func (p *panel[F]) skip(elements int) {
	if p.dst, p.x = p.dst[elements:], p.x[elements:]; p.weights != nil {
		p.weights = p.weights[elements/p.dim:]
	}
}

// strip is some of the panel's channels.
func (p *panel[F]) strip(first, channels int) panel[F] {
	strip := *p
	strip.dst, strip.x, strip.channel, strip.channels, strip.threads = p.dst[first:], p.x[first:], p.channel+first, channels, 1
	return strip
}

func (p *panel[F]) startOf(row int) int {
	if p.runs != nil {
		return p.runs[row].Start
	}
	return row * p.rowStride
}

func (p *panel[F]) stepsOf(row int) int {
	if p.runs != nil {
		return p.runs[row].Steps
	}
	return p.steps
}

// size counts the elements of all channels up to the end of the last row.
func (p *panel[F]) size() int {
	if p.runs != nil {
		last := p.runs[p.rows-1]
		return last.Start + last.Steps*p.dim
	}
	return (p.rows-1)*p.rowStride + p.steps*p.dim
}

// copyValues makes each output its step's value.
func (p *panel[F]) copyValues() {
	size := p.size()
	if p.channels == p.dim {
		view.Copy(p.dst[:size], p.x[:size])
		return
	}
	for at := 0; at < size; at += p.dim {
		copy(p.dst[at:][:p.channels], p.x[at:])
	}
}

// kept makes, in some words, the bitmap of steps lo to hi, which are counted through the spans of the rows.
func (p *panel[F]) kept(words []uint64, lo, hi int) mask.Bitmap {
	return read.Kept(p.path, words, &view.Batch[F]{Len: p.span, Mask: p.mask}, lo, hi)
}

// flagSlack is the room that flags need after their last one: spell writes whole words of the bitmap, and a loop reads on.
const flagSlack = 64 + loop.KeepSlack

// spell writes a flag for each of steps lo to hi, which is zero if the step is masked.
func (p *panel[F]) spell(flags []uint8, lo, hi int) {
	const atOnce = 1024
	var words [atOnce/64 + 2]uint64
	for ; lo < hi; lo += atOnce {
		n := min(atOnce, hi-lo)
		for _, word := range p.kept(words[:], lo, lo+n).Words[:(n+63)/64] {
			group := (*[64]uint8)(flags)
			for i := 0; i < len(group); i, word = i+8, word>>8 {
				const eachByte, ownBits = 0x0101010101010101, 0x8040201008040201
				binary.LittleEndian.PutUint64(group[i:], word&0xff*eachByte&ownBits)
			}
			flags = flags[len(group):]
		}
	}
}

// pathFor is the path for a loop that scans up to scanDim channels, and gives each a lane if there are more.
// For a few, the registers of AVX-512 would only lower the clock. Every such CPU has AVX2, which gives the same bits.
func (p *panel[F]) pathFor(scanDim int) isa.Path {
	const lanes = 4 // of float64, in AVX2
	if scanDim < p.dim && p.channels <= lanes {
		return p.path.Narrowed()
	}
	return p.path
}

// series points a loop at the panel's elements from one on.
func (p *panel[F]) series(at int) loop.Series {
	return loop.Series{Dst: unsafe.Pointer(&p.dst[at]), X: unsafe.Pointer(&p.x[at]), Float64: arith.Is64[F]()}
}

const (
	// tileSize is about how many elements one assembly call takes.
	tileSize = 16 << 10
	// leastWidth is how many elements a step counts for, since it takes some time however few it has.
	leastWidth = 4
)

// tileSteps is the most steps of a row that one assembly call takes. It depends on nothing but dim, and so neither do the results.
func (p *panel[F]) tileSteps() int {
	return tileSize / min(max(p.dim, leastWidth), stripChannels) &^ (loop.ScanLanes - 1)
}

// tableTile is the tile of a loop that fills tables, which have one value for each step.
func tableTile(saved *[loop.SavedPlanes]float64) loop.Tile {
	return loop.Tile{Rows: 1, Channels: 1, Dim: 1, Saved: &saved[0]}
}

// stallsInPlace reports whether the values should be copied before a loop reads them. Where a step fills only a part of a register,
// its load would wait for the store of the step before, whose register overlaps it.
func (p *panel[F]) stallsInPlace() bool {
	return 1 < p.dim && p.dim < loop.ScanLanes && p.steps > 1 && &p.dst[0] == &p.x[0]
}

// eachTile points t at each tile of a strip in turn, and tells call its first row and step. Rows share a tile only if they fit whole.
// A tile has at most so many steps, which must be enough for any run.
func (p *panel[F]) eachTile(t *loop.Tile, steps int, call func(row, step int)) {
	t.Channels, t.RowStride, t.Dim, t.Runs = p.channels, p.rowStride, p.dim, unsafe.SliceData(p.runs)
	if p.runs != nil || p.rows == 1 && p.steps <= steps && !p.stallsInPlace() {
		t.Series, t.Rows, t.Steps = p.series(0), p.rows, p.steps
		call(0, 0)
		return
	}
	p.severalTiles(t, steps, call)
}

func (p *panel[F]) severalTiles(t *loop.Tile, steps int, call func(row, step int)) {
	rows := 1
	if p.steps > steps {
		saved := scratch.Float64.Get(loop.SavedPlanes * p.channels)
		defer scratch.Float64.Put(saved)
		t.Saved = &saved.Values[0]
	} else {
		const rowCost = 16 // in elements
		rows = max(1, tileSize/(p.steps*max(p.channels, leastWidth)+rowCost))
	}
	var copied []F
	if p.stallsInPlace() {
		room := scratch.Float64.Get(tileSize)
		defer scratch.Float64.Put(room)
		copied, rows = floats[F](room.Values), min(rows, max(1, tileSize/p.rowStride))
	}
	for row := 0; row < p.rows; row += rows {
		for step := 0; step < p.steps; step += steps {
			at := row*p.rowStride + step*p.dim
			t.Series, t.Resume = p.series(at), step > 0
			if t.Rows, t.Steps = min(rows, p.rows-row), min(steps, p.steps-step); copied != nil {
				copy(copied, p.x[at:][:(t.Rows-1)*p.rowStride+t.Steps*p.dim])
				t.X = unsafe.Pointer(&copied[0])
			}
			call(row, step)
		}
	}
}
