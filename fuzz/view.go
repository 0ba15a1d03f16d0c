package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/draw"
)

// A problem is always a dense batch with a mask, and so are its expectations. A view is another way to hand
// the same problem to the kernel. It is applied by call, so a row of the table need not know of it.

// viewed is the bit of a seed that asks for a view.
const viewed = 1 << 63

// view says how a call presents its batch. The zero view is one slice of F.
type view struct {
	stored    storedType
	asBytes   bool
	source    source
	grouping  grouping
	narrowing narrowing
	ragged    bool   // whether a span ends at its item's last kept position
	index     int    // picks the integer type of ids and spans
	seed      uint64 // decides the gaps, and the order of rows and spans
}

type source int

const (
	inSequence source = iota
	lookedUp
	stacked
	sources
)

func (v view) String() string {
	source := [...]string{"in sequence", "looked up", "stacked"}[v.source]
	return fmt.Sprintf("%v (as bytes %t), %s, %v (ragged %t), channels %+v", v.stored, v.asBytes, source, v.grouping, v.ragged, v.narrowing)
}

// drawView has a random stream of its own, which leaves the rest of the problem as it is without a view.
// Successive seeds go through every pair of stored type and source, and of either and grouping.
func (k *kernel) drawView(p *problem) {
	n, random := int(p.seed%(1<<30)), draw.New(^p.seed)
	p.view = view{
		stored: storedType(n % int(storedTypes)), source: source(n % int(sources)), grouping: grouping(n % int(groupings)),
		asBytes: random.IntN(2) == 0, ragged: random.IntN(4) != 0 && !k.evenItems, index: random.IntN(indexTypes), seed: random.Uint64(),
	}
	if random.OneIn(3) && p.dim > 0 {
		p.view.narrowing = drawNarrowing(random)
	}
	if k.evenItems && p.hasLengths() { // a split batch takes only flags, which do not end a series
		p.view.grouping = unsplit
	}
	if k.family != pooling && p.view.grouping > byRanges {
		p.view.grouping = byRanges
	}
	if p.view.grouping == byOverlappingRanges && p.masking != draw.PaddedRight {
		p.view.ragged = false
		p.overlapItems()
	}
	p.roundToStored()
}

// overlapItems begins each item with the last third of the one before, as a sliding window does.
func (p *problem) overlapItems() {
	for item := 1; item < p.count; item++ {
		overlap(p.x, item, p.count, p.length)
		overlap(p.side, item, p.count, p.length)
		overlap(p.keep, item, p.count, p.length)
	}
}

func overlap[E any](s []E, item, count, length int) {
	if len(s) > 0 {
		size := len(s) / (count * length)
		copy(part(s, item, count), part(s, item-1, count)[(length-length/3)*size:])
	}
}

// mostStacked keeps a stack affordable, since each of its vectors gets margins of its own.
const mostStacked = 150

// source is the view's, where that can have the shape of the batch.
func (p *problem) source() source {
	switch {
	case p.dim == 0 || p.count*p.length == 0:
		return inSequence
	case p.view.source == stacked && p.length > mostStacked/min(p.count, 10):
		return lookedUp
	}
	return p.view.source
}

func (c *call[F]) batch() generic.Batch[F] {
	if c.view == (view{}) {
		return generic.Sequences(c.values(), c.count, c.length, c.dim).Masked(c.mask(c.memory))
	}
	l := c.layout(false)
	var b generic.Batch[F]
	switch x := laidOut(c, c.x, nan); {
	case c.source() == lookedUp:
		b = c.lookup(x, l)
	case c.source() == stacked && len(x) > 0: // an empty stack has no Dim
		b = c.stack(x)
	case c.data != nil:
		b = generic.Sequences(c.data, 1, len(l.from), c.dim)
	case c.view.stored == floats && !c.view.asBytes && c.view.narrowing.after > 0 && len(x) > 0: // Data may end with the last wanted channel
		data := c.withOtherChannels(x, nan)
		b = generic.Batch[F]{Data: place(c.memory, convert[F](data[:len(data)-c.view.narrowing.after]), readOnly), Count: 1, Len: len(l.from), Dim: c.stride()}
	default:
		b = c.store(x, l.read, c.view.stored).Sequences(1, len(l.from), c.stride())
	}
	masked := func(b generic.Batch[F]) generic.Batch[F] {
		if l.grouping == unsplit {
			return b.Masked(c.mask(c.memory))
		}
		flags := problem{recipe: c.recipe, keep: l.keep, maskType: c.maskType % int32Lengths}
		return b.Masked(flags.mask(c.memory))
	}
	split := func(b generic.Batch[F]) generic.Batch[F] {
		if l.grouping == unsplit {
			return b
		}
		return b.Split(c.spans(l))
	}
	if l.grouping == unsplit {
		b.Count, b.Len = c.count, c.length
	}
	steps := append(c.narrowingSteps(), masked, split)
	for _, i := range draw.New(c.view.seed).Perm(len(steps)) {
		b = steps[i](b)
	}
	return b
}

// lookup stores each different row once, in no order, after a row that no item keeps. Masked ids mostly lie outside the table.
func (c *call[F]) lookup(x []float64, l *layout) generic.Batch[F] {
	ids, rows := make([]int, len(x)/c.dim), map[string]int{}
	table, used := slices.Repeat([]float64{nan}, c.dim), []bool{false}
	for _, i := range draw.New(c.view.seed).Perm(len(ids)) {
		row := x[i*c.dim:][:c.dim]
		if l.keep != nil && !l.keep[i] {
			ids[i] = [...]int{-1, -1, math.MaxInt, 0}[i%4]
			continue
		}
		if l.from[i] == gap {
			continue
		}
		if ids[i] = rows[string(bytesOf(row))]; ids[i] == 0 {
			ids[i], rows[string(bytesOf(row))] = len(used), len(used)
			table, used = append(table, row...), append(used, true)
		}
	}
	values := c.store(table, used, c.view.stored)
	return c.indexType(len(used)).lookup(c.memory, values, c.stride(), ids)
}

// stack gives each vector the first type that holds it.
func (c *call[F]) stack(x []float64) generic.Batch[F] {
	var vectors []generic.Values[F]
	for row := range slices.Chunk(x, c.dim) {
		stored := c.view.stored
		if stored != float64s && stored != floats {
			stored = stackedTypes[max(0, slices.IndexFunc(stackedTypes, func(s storedType) bool { return c.holds(s, row, nil) }))]
		}
		vectors = append(vectors, c.store(row, nil, stored))
	}
	return generic.Stack(vectors)
}

// indexType makes lookups and spans of one integer type.
type indexType[F generic.Float] struct {
	largest uint64
	lookup  func(m *memory, table generic.Values[F], dim int, ids []int) generic.Batch[F]
	offsets func(m *memory, offsets []int) generic.Spans
	ranges  func(m *memory, starts, ends []int) generic.Spans
}

const indexTypes = 8

// indexType is the view's, or the next that can hold n.
func (c *call[F]) indexType(n int) indexType[F] {
	all := [indexTypes]indexType[F]{
		indexedBy[F, int8](math.MaxInt8), indexedBy[F, uint8](math.MaxUint8), indexedBy[F, int16](math.MaxInt16), indexedBy[F, uint16](math.MaxUint16),
		indexedBy[F, int32](math.MaxInt32), indexedBy[F, uint32](math.MaxUint32), indexedBy[F, int64](math.MaxInt64), indexedBy[F, uint64](math.MaxUint64),
	}
	i := c.view.index
	for all[i].largest < uint64(n) {
		i++
	}
	return all[i]
}

func indexedBy[F generic.Float, I generic.Index](largest uint64) indexType[F] {
	placed := func(m *memory, s []int) []I {
		narrow := make([]I, len(s))
		for i, n := range s {
			narrow[i] = I(n)
		}
		return place(m, narrow, readOnly)
	}
	return indexType[F]{
		largest,
		func(m *memory, table generic.Values[F], dim int, ids []int) generic.Batch[F] {
			return generic.Lookup(table, dim, placed(m, ids))
		},
		func(m *memory, offsets []int) generic.Spans { return generic.Offsets(placed(m, offsets)) },
		func(m *memory, starts, ends []int) generic.Spans {
			return generic.Ranges(placed(m, starts), placed(m, ends))
		},
	}
}
