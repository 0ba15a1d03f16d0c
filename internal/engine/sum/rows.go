package sum

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/view"
)

// A form is the loop that reads a batch's rows as they are stored.
type form uint8

const (
	ofFloat32    = form(view.Float32)
	ofFloat16    = form(view.Float16)
	ofBFloat16   = form(view.BFloat16)
	ofInt8       = form(view.Int8)    // with no more than one scale in a row
	widened      = form(view.Float64) // no loop reads them, so they are first copied out as float32
	ofInt8Groups = widened + 1        // with several scales in a row
)

// formOf looks at every vector of a stack, so ask it once in a call.
func formOf(b *batch) form {
	switch {
	case b.Source() == view.InStack:
		return formOfStack(b)
	case b.Stored() == view.Int8:
		return formOfInt8(b)
	}
	return form(b.Stored())
}

func formOfStack(b *batch) form {
	stored := view.Float32
	for i := range b.Vectors() {
		own := b.Vector(i).Type()
		if own == view.Int8 || i > 0 && own != stored {
			return widened
		}
		stored = own
	}
	return form(stored)
}

func formOfInt8(b *batch) form {
	v := b.Values()
	if uint64(v.Len()) > math.MaxUint32*uint64(min(b.Stride(), math.MaxInt32)) { // its loops number the rows in 32 bits
		return widened
	}
	scales, group := v.Scales()
	if len(scales) <= 1 || group == b.Stride() {
		return ofInt8
	}
	wholeSteps := group%loop.LeastGroup == 0 && b.Dim%loop.LeastGroup == 0
	stripsStartGroups := b.Stride()%group == 0 && b.FirstChannel()%group == 0 && (b.Dim <= widestStrip || widestStrip%group == 0)
	if wholeSteps && stripsStartGroups {
		return ofInt8Groups
	}
	return widened
}

// forStrip is the form for so many channels. The other types than float32 are loaded in whole vectors.
func (f form) forStrip(channels int) form {
	if f != ofFloat32 && channels < loop.LeastWidened {
		return widened
	}
	return f
}

// isListed reports whether the positions lie in a table or a stack.
func isListed(b *batch) bool { return b.Source() > view.InValues }

// aim says where a loop of the given form finds the rows, from a channel on.
//
// The rows of a stack are numbered by their addresses. Those cannot change: the vectors may be handed to other goroutines,
// so the compiler never leaves them on a goroutine's own stack, which could move.
func (f form) aim(rows *loop.SumRows, b *batch, channel int) {
	if b.Source() == view.InData {
		rows.Data, rows.Offset, rows.Stride = unsafe.Pointer(unsafe.SliceData(b.Data)), 4*channel, 4*b.Dim
		return
	}
	size := 1
	if f != ofInt8Groups {
		size = view.Type(f).Size()
	}
	channel += b.FirstChannel()
	rows.Offset, rows.Stride = channel*size, 1
	if b.Source() <= view.InTable {
		rows.Data, _, _ = b.Memory()
		rows.Stride = b.Stride() * size
	}
	if size > 1 {
		return
	}
	switch scales, group := b.Values().Scales(); {
	case scales == nil:
		rows.Scales = &unitScale
	case f == ofInt8Groups:
		rows.Scales, rows.ScaleStride = &scales[channel/group], b.Stride()/group
	default:
		rows.Scales, rows.ScaleStride = &scales[0], min(len(scales)-1, 1)
	}
}

var unitScale float32 = 1

// ownList is the caller's list of rows, from a position on: ids, or the addresses with which slices and Values start.
// The step is 0 if no loop reads it.
func ownList(b *batch, first int) (list unsafe.Pointer, step int) {
	switch b.Source() {
	case view.InSlices:
		step = int(unsafe.Sizeof([]float32{}))
	case view.InStack:
		step = int(unsafe.Sizeof(view.Values[float32]{}))
	default:
		step = int(b.IDs().Size) &^ 3
	}
	return unsafe.Add(b.IDs().Data, first*step), step
}

// piecesFrom is the length from which a run is read in four pieces. Strips are quicker for few rows, for a run that fits the first cache,
// and for narrow rows, which they take nearly in the order of addresses.
// The order decides the last bits, so it does not depend on where the rows lie.
func (f form) piecesFrom(dim int) int {
	const leastLen, narrowDim, cachedValues = 24, 256, 12288
	switch {
	case f == ofInt8Groups:
		return 0
	case dim <= narrowDim:
		return math.MaxInt
	case dim*leastLen > cachedValues:
		return leastLen
	}
	return int(cachedValues/uint32(dim)) + 1
}

// rowsAhead is how far ahead to prefetch. That costs time where it is not needed: rows in order need it only
// beyond the third cache, and scattered ones well beyond the second. Short rows pass sooner, so they are asked for more rows ahead.
func rowsAhead(b *batch) int {
	const distantBytes, distantScatteredBytes, shortRow = 12 << 20, 4 << 20, 64
	_, values, stored := b.Memory()
	bytes, scattered := values*stored.Size()+4*len(b.Data), isListed(b) || b.Stride() > b.Dim
	switch {
	case bytes <= distantScatteredBytes || !scattered && bytes <= distantBytes || b.Positions() <= loop.SumSegment:
		return 0
	case b.Dim <= shortRow:
		return 2 * loop.SumBlock
	}
	return loop.SumBlock
}

// zeros stand in for the rows that a loop must not read.
var zeros [widestStrip]float32

// sum calls the loop. The loops are called by name, since a table of functions would move their arguments to the heap.
func (f form) sum(path isa.Path, args *loop.WeightedSum, b *batch) {
	args.Zeros = &zeros
	switch f {
	case ofFloat32, widened:
		wavg.On(path).SumFloat32(args)
	case ofFloat16:
		wavg.On(path).SumFloat16(args)
	case ofBFloat16:
		wavg.On(path).SumBFloat16(args)
	case ofInt8:
		wavg.On(path).SumInt8(args)
	case ofInt8Groups:
		_, args.Group = b.Values().Scales()
		wavg.On(path).SumInt8Groups(args)
	}
}
