package attention

import (
	"math"
	"unsafe"

	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/norms"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/scratch"
	"github.com/wavg/wavg/internal/view"
)

const (
	// blockPositions is how many positions go through some strips of W before the next strips are read. An index of one fits a byte.
	blockPositions = 32 * tile
	// mostStrips is how many strips have their terms of a score added in float32.
	mostStrips = 16
	// cachedHidden is how many hidden values stay in the first cache between their product and their tanh.
	cachedHidden = 2 * tile * mostStrips * strip
)

var hiddenBuffers scratch.Pool[float32]

// score sets the scores of at most blockPositions rows of x. Unless hidden has no values, it receives Wx + bias.
//
// A position goes through float64 if float32 has overflowed on it, or would be very slow.
func (n *Network) score(path isa.Path, scores []float64, hidden matrix, x rows) {
	var indexRoom [blockPositions]uint8
	indexes := indexRoom[:0]
	if n.firstSlow(x.values, x.offsets[:x.count]) == x.count {
		n.layer(path, scores, hidden, x, false)
	} else {
		for i := range scores {
			if scores[i] = math.NaN(); n.firstSlow(x.values, x.offsets[i:i+1]) > 0 {
				indexes = append(indexes, uint8(i))
			}
		}
		n.scoreSome(path, scores, hidden, x, indexes, false)
	}
	indexes = indexRoom[:0]
	for i, score := range scores {
		if score != score {
			indexes = append(indexes, uint8(i))
		}
	}
	n.scoreSome(path, scores, hidden, x, indexes, true)
}

// firstSlow finds the first row that would be slow in float32, to judge by three of its values, or returns len(offsets).
func (n *Network) firstSlow(values []float32, offsets []int) int {
	if n.slow {
		return 0
	}
	if last := min(n.Dim, 3) - 1; last >= 0 {
		for i, at := range offsets {
			if norms.Extreme(values[at]) || norms.Extreme(values[at+(last>>1)]) || norms.Extreme(values[at+last]) {
				return i
			}
		}
	}
	return len(offsets)
}

// scoreSome is layer for the rows that have these indexes.
func (n *Network) scoreSome(path isa.Path, scores []float64, hidden matrix, x rows, indexes []uint8, precise bool) {
	switch len(indexes) {
	case 0:
		return
	case x.count:
		n.layer(path, scores, hidden, x, precise)
		return
	}
	var (
		offsets    [blockPositions]int
		someScores [blockPositions]float64
		someHidden matrix
	)
	for i, index := range indexes {
		offsets[i] = x.offsets[index]
	}
	if hidden.values != nil {
		buffer := hiddenBuffers.Get(arith.RoundUp(len(indexes), tile) * n.width)
		defer hiddenBuffers.Put(buffer)
		someHidden = matrix{buffer.Values, n.width}
	}
	n.layer(path, someScores[:len(indexes)], someHidden, rowsAt(x.values, offsets[:len(indexes)]), precise)
	for i, index := range indexes {
		if scores[index] = someScores[i]; hidden.values != nil {
			view.Copy(hidden.values[int(index)*hidden.stride:][:n.width], someHidden.values[i*n.width:][:n.width])
		}
	}
}

// layer does the work of score, in float32 or, if precise, in float64. A position at which float32 overflows gets NaN.
func (n *Network) layer(path isa.Path, scores []float64, hidden matrix, x rows, precise bool) {
	var room []float32
	if hidden.values == nil {
		buffer := hiddenBuffers.Get(cachedHidden + strip)
		defer hiddenBuffers.Put(buffer)
		room = aligned(buffer.Values)
	}
	clear(scores)
	var partials [blockPositions]float32
	for first, block := 0, min(stripsInCache(n.Dim), mostStrips); first*strip < n.width; first += block {
		strips := min(block, n.width/strip-first)
		weights, bias := n.byUnits.from(first, 0), n.bias[first*strip:]
		for row, step := 0, arith.TimesIn(cachedHidden/(strip*tile), strips)*tile; row < x.count; row += step {
			some := rows{x.values, x.offsets[row:min(row+step, len(x.offsets))], min(step, x.count-row)}
			h := matrix{room, strips * strip}
			if room == nil {
				h = matrix{hidden.values[row*hidden.stride+first*strip:], hidden.stride}
			}
			if precise {
				multiplyPrecisely(path, h, bias, some, weights, n.Dim, strips)
				for r := range some.offsets { // an infinity has made NaN of the units that pad the last strip
					clear(h.values[r*h.stride:][min(n.Units-first*strip, strips*strip) : strips*strip])
				}
			} else {
				multiply(path, h, matrix{bias, 0}, some, weights, n.Dim, strips)
			}
			wavg.On(path).TanhScores(&loop.TanhScores{
				Scores: &partials[row], Hidden: &h.values[0], V: &n.scoreV[first*strip], Rows: some.count, Strips: strips, Stride: h.stride,
			})
		}
		for i := range scores {
			scores[i] += float64(float64(partials[i]) * n.scale)
		}
	}
}

// aligned skips to the first cache line of s, which has a strip of values to spare.
func aligned(s []float32) []float32 {
	return s[-uintptr(unsafe.Pointer(&s[0]))/4%strip:]
}
