package sum

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg/internal/engine/read"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

const intBytes = int(unsafe.Sizeof(0))

// origin is where a channel of row 0 lies, and how many bytes part the rows.
//
// The rows of a stack are numbered by their addresses. Those cannot change: the vectors may be handed to other goroutines,
// so the compiler never leaves them on a goroutine's own stack, which could move.
func origin(b *batch, channel int) (data unsafe.Pointer, stride int) {
	switch b.Source() {
	case view.InData:
		return unsafe.Pointer(&b.Data[channel]), 4 * b.Dim
	case view.InValues, view.InTable:
		data, _, stored := b.Memory()
		return unsafe.Add(data, (b.FirstChannel()+channel)*stored.Size()), b.Stride() * stored.Size()
	}
	return nil, 1
}

// ownList is the caller's list of rows, from one position on: ids, or the pointers of slices. The step is 0 if no loop reads it.
func ownList(b *batch, first int) (rows unsafe.Pointer, step int) {
	switch ids := b.IDs(); {
	case b.Source() == view.InSlices:
		return unsafe.Pointer(&b.Slices()[first]), int(unsafe.Sizeof([]float32{}))
	case b.Source() == view.InTable && ids.Size >= 4:
		return unsafe.Add(ids.Data, first*int(ids.Size)), int(ids.Size)
	}
	return nil, 0
}

// locate lists the row in each slot of a group, and folds its scale into its weight.
func (w *worker) locate(g group) (rows unsafe.Pointer, step int) {
	first := w.runs[0].First
	if g.adjacent && g.slots > 0 && !w.distant && !w.scaled && (w.channel == 0 || w.b.Source() == view.InTable) && !w.mayBeBags(g) {
		if rows, step = ownList(w.b, first); step > 0 {
			return rows, step
		}
	}
	switch {
	case g.adjacent:
		return w.locateAdjacent(first, g.slots), intBytes
	case !g.listed:
		w.listPositions(w.runs[:g.runs])
	}
	read.RowsAt(w.rows[:g.slots], w.b)
	return w.resolve(w.rows[:g.slots]), intBytes
}

// locateAdjacent is locate for n positions from first on. A loop that prefetches reads past the end of the list.
func (w *worker) locateAdjacent(first, n int) unsafe.Pointer {
	rows := w.rows[:n]
	if ids := read.IDs(w.b); first+n+loop.SumAhead <= len(ids) {
		rows = ids[first : first+n]
	} else {
		read.RowNumbers(rows, w.b, first)
	}
	return w.resolve(rows)
}

// resolve turns the positions of a stack into addresses, or the scales of some rows into weights.
func (w *worker) resolve(rows []int) unsafe.Pointer {
	if w.b.Source() >= view.InStack {
		offset := (w.b.FirstChannel() + w.channel) * w.stored.Size()
		for i, position := range rows {
			rows[i] = int(uintptr(unsafe.Pointer(&w.b.Vector(position).Bytes()[offset])))
		}
	} else if w.scaled {
		w.foldScales(rows)
	}
	return unsafe.Pointer(unsafe.SliceData(rows))
}

// foldScales multiplies the weight of each of some rows of int8 by its scale.
func (w *worker) foldScales(rows []int) {
	scales, group := w.b.Values().Scales()
	if scales == nil {
		scales = []float32{1}
	}
	sharing, weights := group/w.b.Stride(), w.weights[:len(rows)]
	if w.Weighting == Uniform {
		read.RowScales(weights, rows, scales, sharing)
		return
	}
	var room [64]float32
	for len(rows) > 0 {
		own := room[:min(len(room), len(rows))]
		read.RowScales(own, rows[:len(own)], scales, sharing)
		for i, scale := range own {
			if math.Float32bits(weights[i]) != 0 { // +0 skips even a NaN scale, and −0 is a weight that underflows
				weights[i] *= scale
			}
		}
		rows, weights = rows[len(own):], weights[len(own):]
	}
}
