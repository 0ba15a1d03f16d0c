package smooth

import (
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/scratch"
)

// A packer walks a masked panel as panels with nothing missing, for the kernels in which a missing step repeats the previous output.
// It gathers the kept steps, and spreads their outputs when the next panel is asked for.
type packer struct {
	averages []float64 // of a stream, from which leading missing steps take their output

	row, rows int // those in hand start at row
	room      *scratch.Buffer[packerRoom]
}

// Rows of at most shortRow elements are not worth a call each. They go in groups, of at most groupRows and groupSize elements.
const shortRow, groupRows, groupSize = 1024, 128, 8 * shortRow

type packerRoom struct {
	words  [tileSize/64 + 2]uint64 // the flags of a group, or of a block of a long row
	extent extent                  // of that row
	runs   [groupRows]loop.RowRun
	packed int                // how many steps of a group are in values, which is none unless it has holes
	values [groupSize]float32 // its kept steps
	before [groupSize]float32 // for each of its rows, the output before the first kept step
}

var packerPool scratch.Pool[packerRoom]

// next sets packed to the next panel, and reports whether there is one. It must be called until there is not.
func (k *packer) next(p, packed *panel) bool {
	if k.room == nil {
		k.room = packerPool.Get(1)
	}
	room, short := &k.room.Values[0], p.rowStride <= shortRow
	switch {
	case k.rows > 0 && short:
		room.spreadGroup(p, k.row, k.rows)
	case k.rows > 0:
		room.spreadLongRow(p, k.row)
	}
	for k.row += k.rows; k.row < p.rows; k.row++ {
		if k.rows = 1; short {
			k.rows = min(groupRows, p.rows-k.row)
		}
		if k.rows > 1 && k.rows*p.rowStride > groupSize {
			k.rows = groupSize / p.rowStride &^ 7 // the flags of eight rows fill whole bytes
		}
		packed.takeRows(p, k.row, k.rows)
		if short {
			room.packGroup(packed, k.averages)
		} else {
			room.packLongRow(packed, k.averages)
		}
		if packed.mask = (mask.Mask{}); packed.steps > 0 {
			return true
		}
	}
	packerPool.Put(k.room)
	return false
}
