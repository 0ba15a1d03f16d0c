package main

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
)

// grouping is how a view makes items of its positions. Those after byRanges allow no output for each position.
type grouping int

const (
	unsplit grouping = iota
	byOffsets
	byEvery
	byOffsetsAlone // with no positions before them
	byRanges
	byShuffledRanges
	byOverlappingRanges
	groupings
)

func (g grouping) String() string {
	return [...]string{"not split", "offsets", "every", "offsets alone", "ranges", "shuffled ranges", "overlapping ranges"}[g]
}

// layout says where a view puts the positions of its problem.
type layout struct {
	grouping     grouping
	from         []int  // for each of the view's positions, the problem's, or gap
	keep         []bool // the view's flags, or nil for no mask
	read         []bool // whether some item keeps the position
	starts, ends []int
	moved        bool // whether any position is not where the problem has it
}

// gap is a position outside every span.
const gap = -1

// layout is decided on first use. If that is for an output at each position, it is inOrder.
func (c *call[F]) layout(inOrder bool) *layout {
	if c.laid == nil {
		c.laid = c.layOut(inOrder)
	}
	return c.laid
}

func (p *problem) layOut(inOrder bool) *layout {
	l := &layout{grouping: p.view.grouping, starts: make([]int, p.count), ends: make([]int, p.count)}
	if inOrder {
		l.grouping = min(l.grouping, byRanges)
	}
	if l.grouping == byEvery && p.length == 0 {
		l.grouping = byOffsets
	}
	l.from = make([]int, 0, p.count*p.length)
	random, free := draw.New(p.view.seed), l.grouping != unsplit && p.sizesAreDistinct()
	gaps := func(allowed bool) {
		if free && allowed {
			l.from = append(l.from, slices.Repeat([]int{gap}, random.IntN(4))...)
		}
	}
	order := random.Perm(p.count)
	if !free || l.grouping != byShuffledRanges {
		slices.Sort(order)
	}
	for n, item := range order {
		gaps(l.grouping >= byRanges && l.grouping != byOverlappingRanges || l.grouping == byOffsets && n == 0)
		shared, length := 0, p.length
		if free && p.view.ragged && (l.grouping != byEvery || n == p.count-1) {
			for length > 0 && !p.keeps(item, length-1) && (l.grouping != byEvery || length > 1) {
				length--
			}
		} else if free && l.grouping == byOverlappingRanges && p.overlaps(item) {
			shared = length / 3
		}
		l.starts[item] = len(l.from) - shared
		for i := shared; i < length; i++ {
			l.from = append(l.from, item*p.length+i)
		}
		l.ends[item] = len(l.from)
	}
	gaps(l.grouping >= byRanges)

	// Spans that cut off all the padding need no mask.
	masked := p.keep != nil && !(p.view.ragged && p.masking == draw.PaddedRight)
	l.moved = len(l.from) != p.count*p.length
	l.read, l.keep = make([]bool, len(l.from)), make([]bool, len(l.from))
	for i, from := range l.from {
		kept := from != gap && p.keeps(0, from)
		l.read[i], l.keep[i] = kept, kept || from == gap && i%2 == 0
		masked, l.moved = masked || from != gap && !kept, l.moved || from != i
	}
	if !masked {
		l.keep = nil
	}
	return l
}

// sizesAreDistinct reports whether a slice with values for each position can be told from the others by its length.
func (p *problem) sizesAreDistinct() bool {
	return p.count > 0 && p.length > 1 && p.dim > 0 && p.length != p.dim && !slices.ContainsFunc(p.tensors, func(t []float64) bool { return p.perPosition(len(t)) > 0 })
}

// perPosition is how many values each position has in a slice of n, or 0 if that is not a slice for positions.
func (p *problem) perPosition(n int) int {
	if n > 0 && (n == p.count*p.length || n == p.count*p.length*p.dim || n == p.count*p.length*p.heads) {
		return n / (p.count * p.length)
	}
	return 0
}

// overlaps reports whether an item begins with the last third of the one before.
func (p *problem) overlaps(item int) bool {
	return item > 0 && repeats(p, p.x, item) && repeats(p, p.side, item) && repeats(p, p.keep, item)
}

func repeats[E any](p *problem, s []E, item int) bool {
	size := len(s) / (p.count * p.length)
	border, n := item*p.length*size, p.length/3*size
	return bytes.Equal(bytesOf(s[border-n:border]), bytesOf(s[border:border+n]))
}

func (c *call[F]) spans(l *layout) generic.Spans {
	index := c.indexType(len(l.from))
	switch {
	case l.grouping == byEvery:
		return generic.Every(c.length)
	case l.grouping >= byRanges:
		return index.ranges(c.memory, l.starts, l.ends)
	case c.count == 0:
		return index.offsets(c.memory, make([]int, c.view.seed%2))
	}
	return index.offsets(c.memory, append(l.starts[:1:1], l.ends...))
}

// laidOut moves a slice with values for each position of the problem to the positions of the view. Other slices stay as they are.
func laidOut[E any, F generic.Float](c *call[F], s []E, inGaps E) []E {
	size := c.perPosition(len(s))
	if size == 0 || c.view == (view{}) || !c.layout(false).moved {
		return s
	}
	moved := slices.Repeat([]E{inGaps}, len(c.laid.from)*size)
	for i, from := range c.laid.from {
		if from != gap {
			copy(moved[i*size:], s[from*size:][:size])
		}
	}
	return moved
}

// absent stands in an output for a masked position that the view has left out.
const absent = -0x1.2345p111

// movedOutput is an output that has size values for each position of the view.
type movedOutput[F generic.Float] struct {
	values []F
	size   int
}

// dense undoes laidOut for an output, which must be 0 in the gaps.
func (c *call[F]) dense(output []F) []F {
	i := slices.IndexFunc(c.moved, func(m movedOutput[F]) bool {
		return len(m.values) == len(output) && unsafe.SliceData(m.values) == unsafe.SliceData(output)
	})
	if i < 0 {
		return output
	}
	size := c.moved[i].size
	dense := slices.Repeat([]F{absent}, c.count*c.length*size)
	for i, from := range c.laid.from {
		values := output[i*size:][:size]
		if from != gap {
			copy(dense[from*size:], values)
		} else if slices.ContainsFunc(values, func(v F) bool { return v != 0 }) {
			panic(fmt.Sprintf("position %d is outside the spans, and its output is %v", i, values))
		}
	}
	return dense
}
