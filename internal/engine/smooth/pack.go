package smooth

import (
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/view"
)

// A packer walks a masked panel as panels with nothing missing, for the kernels in which a missing step repeats the previous output.
// It gathers the kept steps in dst, and spreads their outputs when the next panel is asked for.
type packer struct {
	averages []float64 // of a stream, from which leading missing steps take their output
	rowByRow bool      // the kernel must not see padding

	row, rows  int // those in hand start at row
	first, end int // the kept steps of a lone row lie in [first, end)
	kept       [shortRows]int
	how        packing
}

type packing int

const (
	loneRow packing = iota
	paddedRows
	holedRows
)

// A call for each row of at most shortRow elements would cost more than smoothing what lies after its kept steps, so shortRows go together.
// No output depends on a later step, so whatever lies there reaches only outputs that are overwritten.
const shortRow, shortRows = 512, 32

// next sets packed to the next panel, and reports whether there is one.
func (k *packer) next(p, packed *panel) bool {
	for k.spread(p); k.row < p.rows; k.row++ {
		k.rows = 1
		if k.averages == nil && !k.rowByRow && p.rowStride <= shortRow {
			k.packShortRows(p, packed)
		} else if k.packLoneRow(p, packed); packed.steps == 0 {
			continue
		}
		packed.mask = mask.Mask{}
		return true
	}
	return false
}

func (k *packer) packShortRows(p, packed *panel) {
	n := min(shortRows, p.rows-k.row)
	if k.rows = mask.Prefixes(p.mask, k.row, p.steps, k.kept[:n]); k.rows > 0 {
		k.how = paddedRows
		packed.takeRows(p, k.row, k.rows)
		return
	}
	k.how, k.rows = holedRows, n
	packed.takeRows(p, k.row, n)
	flags := flagPool.Get(n * p.steps)
	mask.Spell(flags.Values, packed.mask, 0, p.steps)
	for r := range n {
		dst, x := packed.row(r)
		k.kept[r] = compress(dst, x, p.dim, flags.Values[r*p.steps:][:p.steps])
	}
	flagPool.Put(flags)
	packed.x = packed.dst
}

func (k *packer) packLoneRow(p, packed *panel) {
	dst, x := p.row(k.row)
	keeps, dim := p.keeps(k.row), p.dim
	if k.first, k.end = keeps.Run(0); k.first == k.end {
		k.first, k.end = p.steps, p.steps
	}
	if k.averages == nil || k.first == 0 {
		view.Clear(dst[:k.first*dim])
	} else {
		for c, v := range k.averages[(p.item+k.row)*dim:][:dim] {
			dst[c] = float32(v)
		}
		repeat(dst[:k.first*dim], dim)
	}
	k.how, k.kept[0] = loneRow, k.end-k.first
	packed.takeRows(p, k.row, 1)
	packed.dst, packed.x = dst[k.first*dim:], x[k.first*dim:]
	if lo, hi := keeps.Run(k.end); lo < hi {
		k.end, k.kept[0] = keeps.Last()+1, 0
		flags := flagPool.Get(blockSteps(dim))
		for step := k.first; step < k.end; step += len(flags.Values) {
			block := flags.Values[:min(len(flags.Values), k.end-step)]
			mask.Spell(block, p.mask, k.row*p.steps+step, p.steps)
			k.kept[0] += compress(packed.dst[k.kept[0]*dim:], x[step*dim:], dim, block)
		}
		flagPool.Put(flags)
		packed.x = packed.dst
	}
	packed.steps = k.kept[0]
}

// blockSteps is how many steps are moved at once, so that no copy is long.
func blockSteps(dim int) int { return max(1, tileSize/dim) }

// spread moves each output of the rows in hand to its step, repeats it over the missing steps that follow, and lets go of them.
func (k *packer) spread(p *panel) {
	switch {
	case k.rows == 0:
	case k.how == paddedRows:
		for r, n := range k.kept[:k.rows] {
			if dst, _ := p.row(k.row + r); n == 0 {
				clear(dst)
			} else {
				repeat(dst[(n-1)*p.dim:], p.dim)
			}
		}
	case k.how == holedRows:
		flags := flagPool.Get(k.rows * p.steps)
		mask.Spell(flags.Values, p.mask, k.row*p.steps, p.steps)
		for r, n := range k.kept[:k.rows] {
			dst, _ := p.row(k.row + r)
			own, first := flags.Values[r*p.steps:][:p.steps], 0
			for first < len(own) && own[first] == 0 {
				first++
			}
			expand(dst, first, n, p.dim, own[first:])
			clear(dst[:first*p.dim])
		}
		flagPool.Put(flags)
	default:
		k.spreadLoneRow(p)
	}
	k.row, k.rows = k.row+k.rows, 0
}

func (k *packer) spreadLoneRow(p *panel) {
	dst, _ := p.row(k.row)
	if left := k.kept[0]; left < k.end-k.first {
		flags := flagPool.Get(blockSteps(p.dim))
		for end := k.end; end > k.first; end -= len(flags.Values) {
			block := flags.Values[:min(len(flags.Values), end-k.first)]
			mask.Spell(block, p.mask, k.row*p.steps+end-len(block), p.steps)
			left = expand(dst[k.first*p.dim:], end-len(block)-k.first, left, p.dim, block)
		}
		flagPool.Put(flags)
	}
	repeat(dst[(k.end-1)*p.dim:], p.dim)
}
