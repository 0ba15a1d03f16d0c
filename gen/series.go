package main

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A timeline walks some channels of one row of a loop.Tile, step by step, in float64 lanes.
//
// With many channels each lane is a channel, and the walk takes one step at a time.
// With few, the lanes hold loop.ScanLanes consecutive elements on every target, and recurrences are solved by a scan.
type timeline struct {
	b        *simd.Builder
	scanned  int // the Dim of a scan, or 0
	width    int // registers
	backward bool

	row, channel simd.Int
	ragged       []simd.Part // of float32: the last channels, or the last elements of a scan
	raggedState  simd.Part   // of float64: the last channels
	minusZero    simd.Vec    // for a scan
	cursors      []timeCursor
}

type timeCursor struct {
	at     simd.Ptr
	stride simd.Int
}

// A journey prepares what all rows share, and returns the walk along one.
type journey func(t *timeline) (walk func())

// alongTime writes a journey for each way of laying a tile on lanes.
func alongTime(b *simd.Builder, backward bool, prepare journey) {
	for dim := 1; dim <= loop.ScanDim; dim++ {
		b.If(b.Arg("Dim").Eq(b.Int(dim)), func() {
			t := timeline{b: b, scanned: dim, width: loop.ScanLanes / b.Lanes(simd.F64), backward: backward, channel: b.Int(0)}
			t.minusZero = b.F64(math.Copysign(0, -1)).Var()
			rest := t.elements().And(b.Int(loop.ScanLanes - 1))
			for i := range t.width {
				t.ragged = append(t.ragged, b.HalfPart(rest, i*b.Lanes(simd.F64)))
			}
			t.eachRow(prepare(&t))
			b.Return()
		})
	}
	acrossChannels(b, 4, backward, func(t *timeline) { prepare(t)() })
}

// acrossChannels writes walk for strips of channels: some of the given width, then single registers, then a part of one.
func acrossChannels(b *simd.Builder, width int, backward bool, walk func(t *timeline)) {
	rows := timeline{b: b, backward: backward}
	rows.eachRow(func() {
		rows.channel = b.Int(0).Var()
		left := b.Arg("Channels").Var()
		t := rows
		for _, t.width = range []int{width, 1} {
			lanes := t.width * b.Lanes(simd.F64)
			b.While(left.AtLeast(lanes), func() {
				walk(&t)
				t.channel.Step(lanes)
				left.Step(-lanes)
			})
		}
		b.If(left.AtLeast(1), func() {
			t.ragged, t.raggedState = []simd.Part{b.HalfPart(left, 0)}, b.Part(simd.F64, left, 0)
			walk(&t)
		})
	})
}

func (t *timeline) eachRow(body func()) {
	t.row = t.b.Int(0).Var()
	rows := t.b.Arg("Rows")
	t.b.DoWhile(func() {
		body()
		t.row.Step(1)
	}, t.row.Less(rows))
}

// elements counts those of one row of a scan.
func (t *timeline) elements() simd.Int {
	if t.scanned == 1 {
		return t.b.Arg("Steps")
	}
	return t.b.Arg("Steps").Times(t.scanned)
}

// place points to the timeline's first channel in a field whose rows are stride apart.
func (t *timeline) place(field string, stride simd.Int) simd.Ptr {
	offset := t.row.Mul(stride)
	if t.scanned == 0 {
		offset = offset.Add(t.channel)
	}
	return t.b.Pointer(field).Add(offset)
}

// series is a pointer that follows the walk through Dst or X.
func (t *timeline) series(field string) simd.Ptr {
	return t.follow(t.place(field, t.b.Arg("RowStride")), t.b.Arg("Dim"))
}

// follow makes a pointer that follows the walk through steps that are stride apart.
func (t *timeline) follow(first simd.Ptr, stride simd.Int) simd.Ptr {
	switch {
	case t.backward && t.scanned > 0:
		first = first.Add(t.elements().And(t.b.Int(-loop.ScanLanes)))
	case t.backward:
		first, stride = first.Add(t.b.Arg("Steps").Plus(-1).Mul(stride)), stride.Times(-1)
	}
	c := timeCursor{first.Var(), stride}
	t.cursors = append(t.cursors, c)
	return c.at
}

// A moment is where a walk stands. It holds the Parts of its registers, unless they are whole.
type moment struct {
	*timeline
	parts []simd.Part
}

// steps runs body along the row, and moves the pointers that follow it.
func (t *timeline) steps(body func(now moment)) { t.stepsInBulk(0, nil, body) }

// stepsInBulk is steps for a forward scan that can also take several times ScanLanes elements at once.
func (t *timeline) stepsInBulk(times int, bulk, body func(now moment)) {
	b, cursors := t.b, t.cursors
	t.cursors = nil
	if t.scanned == 0 {
		b.Repeat(b.Arg("Steps"), func() {
			body(moment{t, t.ragged})
			for _, c := range cursors {
				// The hardware does not see the next strips coming, since the walk jumps from step to step.
				for lane := 0; t.width > 1 && lane < t.width*b.Lanes(simd.F64); lane += 16 {
					c.at.At(lane + 64).Prefetch()
				}
				c.at.Advance(c.stride)
			}
		})
		return
	}
	move := func(n int) {
		for _, c := range cursors {
			c.at.Step(n)
		}
	}
	rest := func() {
		b.If(t.elements().And(b.Int(loop.ScanLanes-1)).AtLeast(1), func() { body(moment{t, t.ragged}) })
	}
	if t.backward {
		rest()
	}
	left := t.elements().Var()
	if n := times * loop.ScanLanes; n > 0 {
		b.While(left.AtLeast(n), func() {
			bulk(moment{t, nil})
			move(n)
			left.Step(-n)
		})
	}
	b.While(left.AtLeast(loop.ScanLanes), func() {
		if t.backward {
			move(-loop.ScanLanes)
		}
		body(moment{t, nil})
		if !t.backward {
			move(loop.ScanLanes)
		}
		left.Step(-loop.ScanLanes)
	})
	if !t.backward {
		rest()
	}
}

func (m moment) part(i int) simd.Part {
	if m.parts == nil {
		return simd.Part{}
	}
	return m.parts[i]
}

func (m moment) load(p simd.Ptr) doubles {
	return m.each(func(i, lane int) simd.Vec { return m.part(i).LoadWidened(p.At(lane)) })
}

func (m moment) store(p simd.Ptr, x doubles) {
	for i := range m.width {
		m.part(i).StoreNarrowed(p.At(i*m.b.Lanes(simd.F64)), x.at(i))
	}
}

func (t *timeline) each(register func(i, firstLane int) simd.Vec) doubles {
	x := make(doubles, t.width)
	for i := range x {
		x[i] = register(i, i*t.b.Lanes(simd.F64))
	}
	return x
}

// number is a float64 argument in every lane.
func (t *timeline) number(field string) doubles { return doubles{t.b.Field(field).Splat()} }

func (t *timeline) constant(v float64) doubles { return doubles{t.b.F64(v)} }

// perChannel is a value in the form that state takes: a scan repeats its channels over one register.
func (t *timeline) perChannel(v float64) doubles {
	if t.scanned > 0 {
		return t.constant(v)
	}
	return t.each(func(_, _ int) simd.Vec { return t.b.F64(v) })
}

// loadChannels reads one float32 or float64 for each channel.
func (t *timeline) loadChannels(p simd.Ptr, kind simd.Kind) doubles {
	switch {
	case t.scanned > 0:
		x := p.Splat()
		if t.scanned == 2 {
			odd := t.b.Table(kind, func(lane int) float64 { return float64(lane % 2) })
			x = odd.Greater(x.Const(0)).Select(p.At(1).Splat(), x)
		}
		if kind == simd.F32 {
			x, _ = x.Widen()
		}
		return doubles{x}
	case kind == simd.F32:
		return moment{t, t.ragged}.load(p)
	}
	return t.each(func(_, lane int) simd.Vec { return t.raggedState.Load(p.At(lane)) })
}

// storeChannels writes one float64 for each channel.
func (t *timeline) storeChannels(p simd.Ptr, x doubles) {
	if t.scanned > 0 {
		p.StoreFirst(x[0])
		if t.scanned == 2 {
			p.At(1).StoreFirst(x[0].Swap(1))
		}
		return
	}
	for i, v := range x {
		t.raggedState.Store(p.At(i*t.b.Lanes(simd.F64)), v)
	}
}

// lastStep picks the channels of the row's last step out of what the walk last computed.
func (t *timeline) lastStep(x doubles) doubles {
	if t.scanned == 0 {
		return x
	}
	last := t.elements().Plus(-t.scanned).And(t.b.Int(loop.ScanLanes - 1)).Splat(simd.I64)
	picked := t.each(func(i, first int) simd.Vec {
		stepStarts := t.b.Table(simd.I64, func(lane int) float64 { return float64((first + lane) &^ (t.scanned - 1)) })
		return last.Eq(stepStarts).Keep(x[i])
	})
	step := picked[0]
	for _, v := range picked[1:] {
		step = step.Or(v)
	}
	for distance := t.scanned; distance < t.b.Lanes(simd.F64); distance *= 2 {
		step = step.Or(step.Swap(distance))
	}
	return doubles{step}
}

// A counter numbers the steps of a forward walk.
type counter struct {
	doubles
	gain float64
}

// count starts a counter at 1 more than the argument Before.
func (t *timeline) count() counter {
	if t.scanned == 0 {
		return counter{t.number("Before").add(t.constant(1)).vars(), 1}
	}
	steps := t.each(func(_, first int) simd.Vec {
		return t.b.Table(simd.F64, func(lane int) float64 { return float64((first+lane)/t.scanned + 1) })
	})
	return counter{t.number("Before").add(steps).vars(), float64(loop.ScanLanes / t.scanned)}
}

func (c counter) tick() { c.set(c.add(doubles{c.doubles[0].Const(c.gain)})) }
