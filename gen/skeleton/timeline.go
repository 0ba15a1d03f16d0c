package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A Timeline walks some channels of one row of a loop.Tile, step by step, in float64 lanes.
//
// With many channels each lane is a channel, and the walk takes one step at a time.
// With few, the lanes hold loop.ScanLanes consecutive elements on every target, and recurrences are solved by a scan.
type Timeline struct {
	B        *simd.Builder
	scanned  int  // the Dim of a scan, or 0
	lone     bool // one channel, in every lane
	Width    int  // registers
	backward bool

	Row, Channel simd.Int
	ragged       []simd.Part // of float32: the last channels, or the last elements of a scan
	raggedState  simd.Part   // of float64: the last channels
	minusZero    simd.Vec    // for a scan
	cursors      []timeCursor
}

type timeCursor struct {
	at      simd.Ptr
	stride  simd.Int
	inBatch bool // rather than in scratch, which is in the cache
}

// A Journey prepares what all rows share, and returns the walk along one.
type Journey func(t *Timeline) (walk func())

// AlongTime writes a journey for each way of laying a tile on lanes. Up to scanDim channels are scanned.
func AlongTime(b *simd.Builder, backward bool, scanDim int, prepare Journey) {
	for dim := 1; dim <= scanDim; dim++ {
		b.If(b.Arg("Dim").Eq(b.Int(dim)), func() {
			t := Timeline{B: b, scanned: dim, Width: loop.ScanLanes / b.Lanes(simd.F64), backward: backward, Channel: b.Int(0)}
			t.minusZero = b.F64(math.Copysign(0, -1)).Var()
			rest := t.elements().And(b.Int(loop.ScanLanes - 1))
			for i := range t.Width {
				t.ragged = append(t.ragged, b.HalfPart(rest, i*b.Lanes(simd.F64)))
			}
			t.eachRow(prepare(&t))
			b.Return()
		})
	}
	acrossChannels(b, backward, []int{4, 1}, func(t *Timeline) { prepare(t)() })
}

// AcrossChannels writes a forward walk that never scans, for strips of channels: some of each width in turn, and then parts of one register.
// A lone channel gets scalar loads and stores, which some CPUs do far faster than partial ones.
func AcrossChannels(b *simd.Builder, widths []int, walk func(t *Timeline)) {
	b.IfElse(b.Arg("Channels").AtLeast(2), func() { acrossChannels(b, false, widths, walk) }, func() {
		t := Timeline{B: b, lone: true, Width: 1, Channel: b.Int(0)}
		t.eachRow(func() { walk(&t) })
	})
}

// OneStrip is the forward walk of a single row that has exactly so many registers of channels, from the given one on.
func OneStrip(b *simd.Builder, channel simd.Int, width int) *Timeline {
	return &Timeline{B: b, Width: width, Row: b.Int(0), Channel: channel}
}

// Scans reports whether the lanes hold consecutive steps.
func (t *Timeline) Scans() bool { return t.scanned > 0 }

func acrossChannels(b *simd.Builder, backward bool, widths []int, walk func(t *Timeline)) {
	rows := Timeline{B: b, backward: backward}
	rows.eachRow(func() {
		rows.Channel = b.Int(0).Var()
		left := b.Arg("Channels").Var()
		t := rows
		for _, t.Width = range widths {
			lanes := t.Width * b.Lanes(simd.F64)
			b.While(left.AtLeast(lanes), func() {
				t.cursors = nil
				walk(&t)
				t.Channel.Step(lanes)
				left.Step(-lanes)
			})
		}
		b.While(left.AtLeast(1), func() {
			t.Width, t.cursors = 1, nil
			t.ragged, t.raggedState = []simd.Part{b.HalfPart(left, 0)}, b.Part(simd.F64, left, 0)
			walk(&t)
			t.Channel.Step(b.Lanes(simd.F64))
			left.Step(-b.Lanes(simd.F64))
		})
	})
}

func (t *Timeline) eachRow(body func()) {
	t.Row = t.B.Int(0).Var()
	rows := t.B.Arg("Rows")
	t.B.DoWhile(func() {
		body()
		t.Row.Step(1)
	}, t.Row.Less(rows))
}

// elements counts those of one row of a scan.
func (t *Timeline) elements() simd.Int {
	if t.scanned == 1 {
		return t.B.Arg("Steps")
	}
	return t.B.Arg("Steps").Times(t.scanned)
}

// Place points to the timeline's first channel in a field whose rows are stride apart.
func (t *Timeline) Place(field string, stride simd.Int) simd.Ptr {
	offset := t.Row.Mul(stride)
	if t.scanned == 0 {
		offset = offset.Add(t.Channel)
	}
	return t.B.Pointer(field).Add(offset)
}

// State points to the timeline's first channel in a field that has Dim values for each row.
func (t *Timeline) State(field string) simd.Ptr { return t.Place(field, t.B.Arg("Dim")) }

// Series is a pointer that follows the walk through Dst or X.
func (t *Timeline) Series(field string) simd.Ptr {
	p := t.Follow(t.Place(field, t.B.Arg("RowStride")), t.B.Arg("Dim"))
	t.cursors[len(t.cursors)-1].inBatch = true
	return p
}

// Follow makes a pointer that follows the walk through steps that are stride apart.
func (t *Timeline) Follow(first simd.Ptr, stride simd.Int) simd.Ptr {
	switch {
	case t.backward && t.scanned > 0:
		first = first.Add(t.elements().And(t.B.Int(-loop.ScanLanes)))
	case t.backward:
		first, stride = first.Add(t.B.Arg("Steps").Plus(-1).Mul(stride)), stride.Times(-1)
	}
	c := timeCursor{at: first.Var(), stride: stride}
	t.cursors = append(t.cursors, c)
	return c.at
}

// A Moment is where a walk stands. It holds the Parts of its registers, unless they are whole.
type Moment struct {
	*Timeline
	parts []simd.Part
}

// Steps runs body along the row, and moves the pointers that follow it. A walk may have it in each of several branches.
func (t *Timeline) Steps(body func(now Moment)) { t.StepsInBulk(0, nil, body) }

// StepsInBulk is steps, except that a forward scan runs bulk for as long as times×ScanLanes elements are left.
func (t *Timeline) StepsInBulk(times int, bulk, body func(now Moment)) {
	b, cursors := t.B, t.cursors
	if t.scanned == 0 {
		b.Repeat(b.Arg("Steps"), func() {
			body(Moment{t, t.ragged})
			for _, c := range cursors {
				// The hardware does not see the next strips coming, since the walk jumps from step to step.
				if t.Width > 1 && c.inBatch {
					Prefetch(c.at.At(4*LineFloats), t.Width*b.Lanes(simd.F64))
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
		b.If(t.elements().And(b.Int(loop.ScanLanes-1)).AtLeast(1), func() { body(Moment{t, t.ragged}) })
	}
	if t.backward {
		rest()
	}
	left := t.elements().Var()
	if n := times * loop.ScanLanes; n > 0 {
		b.While(left.AtLeast(n), func() {
			bulk(Moment{t, nil})
			move(n)
			left.Step(-n)
		})
	}
	b.While(left.AtLeast(loop.ScanLanes), func() {
		if t.backward {
			move(-loop.ScanLanes)
		}
		body(Moment{t, nil})
		if !t.backward {
			move(loop.ScanLanes)
		}
		left.Step(-loop.ScanLanes)
	})
	if !t.backward {
		rest()
	}
}
