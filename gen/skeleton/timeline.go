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
	Course
	B       *simd.Builder
	scanned int  // the Dim of a scan, or 0
	lone    bool // one channel, in every lane
	Width   int  // registers

	Row, Channel, Dim simd.Int
	run               struct{ start, steps simd.Int } // of the row, in a course that has Runs
	first, state      simd.Int                        // where the first channel is in Dst and X, and in a field that has Dim values for each row
	ragged            []simd.Part                     // of float32: the last channels, or the last elements of a scan
	raggedState       simd.Part                       // of float64: the last channels
	minusZero         simd.Vec                        // for a scan
	cursors           []timeCursor
}

// A Course says how a loop walks its rows.
type Course struct {
	ScanDim  int // up to so many channels are scanned
	Backward bool
	Runs     bool // it heeds those of the tile
}

type timeCursor struct {
	at         simd.Ptr
	stride     simd.Int
	prefetches bool
}

// A Journey prepares what all rows share, and returns the walk along one.
type Journey func(t *Timeline) (walk func())

// AlongTime writes a journey for each way of laying a tile on lanes.
func AlongTime(b *simd.Builder, course Course, prepare Journey) {
	for dim := 1; dim <= course.ScanDim; dim++ {
		b.If(b.Arg("Dim").Eq(b.Int(dim)), func() {
			t := Timeline{Course: course, B: b, scanned: dim, Width: loop.ScanLanes / b.Lanes(simd.F64), Channel: b.Int(0)}
			t.minusZero = b.F64(math.Copysign(0, -1)).Var()
			walk := prepare(&t)
			t.eachRow(func() {
				for i, rest := 0, t.rest(); i < t.Width; i++ {
					t.ragged = append(t.ragged, b.HalfPart(rest, i*b.Lanes(simd.F64)))
				}
				t.locate()
				walk()
			})
			b.Return()
		})
	}
	Timeline{Course: course, B: b}.eachStrip(4, func(t *Timeline) { prepare(t)() })
}

// AcrossChannels writes a forward walk that never scans, for strips of up to width registers.
// A lone channel gets scalar loads and stores, which some CPUs do far faster than partial ones.
func AcrossChannels(b *simd.Builder, width int, walk func(t *Timeline)) {
	if !lastIsLone(b) && !partsAreFree(b) {
		b.If(b.Arg("Channels").Eq(b.Int(1)), func() {
			t := Timeline{B: b, lone: true, Width: 1, Channel: b.Int(0)}
			t.eachRow(func() {
				t.locate()
				walk(&t)
			})
			b.Return()
		})
	}
	Timeline{B: b}.eachStrip(width, walk)
}

// OneStrip is the forward walk of a single row that has exactly so many registers of channels, from the given one on.
func OneStrip(b *simd.Builder, channel simd.Int, width int) *Timeline {
	return &Timeline{B: b, Width: width, Row: b.Int(0), Channel: channel, Dim: b.Arg("Dim")}
}

// Scans reports whether the lanes hold consecutive steps.
func (t *Timeline) Scans() bool { return t.scanned > 0 }

// lastIsLone reports whether whole registers leave at most one channel.
func lastIsLone(b *simd.Builder) bool { return b.Lanes(simd.F64) == 2 }

// partsAreFree reports whether a part of a register is as quick as all of it, as it is with the masks of AVX-512.
func partsAreFree(b *simd.Builder) bool { return b.Lanes(simd.F32) == simd.WideLanes }

// eachStrip takes the channels of each row in strips of width registers, then of one, and then of a part of one.
func (t Timeline) eachStrip(width int, walk func(t *Timeline)) {
	b := t.B
	t.eachRow(func() {
		t.Channel = b.Int(0).Var()
		left := b.Arg("Channels").Var()
		strips := func(width, least int, prepare func(strip *Timeline)) {
			b.While(left.AtLeast(least), func() {
				strip := t
				strip.Width = width
				prepare(&strip)
				strip.locate()
				walk(&strip)
				t.Channel.Step(width * b.Lanes(simd.F64))
				left.Step(-width * b.Lanes(simd.F64))
			})
		}
		whole := func(*Timeline) {}
		strips(width, width*b.Lanes(simd.F64), whole)
		if !partsAreFree(b) {
			strips(1, b.Lanes(simd.F64), whole)
		}
		strips(1, 1, func(strip *Timeline) {
			if strip.lone = lastIsLone(b); !strip.lone {
				strip.ragged, strip.raggedState = []simd.Part{b.HalfPart(left, 0)}, b.Part(simd.F64, left, 0)
			}
		})
	})
}

// eachRow runs body for each row that has steps.
func (t *Timeline) eachRow(body func()) {
	b := t.B
	t.Row = b.Int(0).Var()
	rows := b.Arg("Rows")
	b.DoWhile(func() {
		if t.Runs {
			t.readRun()
			b.If(t.run.steps.AtLeast(1), body)
		} else {
			body()
		}
		t.Row.Step(1)
	}, t.Row.Less(rows))
}

func (t *Timeline) readRun() {
	b := t.B
	t.run.start, t.run.steps = t.Row.Mul(b.Arg("RowStride")).Var(), b.Arg("Steps").Var()
	b.IfGiven("Runs", func() {
		run := b.Pointer("Runs").Add(t.Row.Times(2))
		t.run.start.Set(simd.FieldOf[loop.RowRun](run, "Start").LoadInt())
		t.run.steps.Set(simd.FieldOf[loop.RowRun](run, "Steps").LoadInt().Min(t.run.steps))
	})
}

// locate works out once what all the pointers of a walk share.
func (t *Timeline) locate() {
	start := t.run.start
	if !t.Runs {
		start = t.Row.Mul(t.B.Arg("RowStride"))
	}
	t.Dim = t.B.Arg("Dim")
	t.first, t.state = t.atChannel(start), t.atChannel(t.Row.Mul(t.Dim))
}

func (t *Timeline) atChannel(offset simd.Int) simd.Int {
	if t.scanned > 0 {
		return offset
	}
	return offset.Add(t.Channel)
}

func (t *Timeline) steps() simd.Int {
	if t.Runs {
		return t.run.steps
	}
	return t.B.Arg("Steps")
}

// elements counts those of one row of a scan.
func (t *Timeline) elements() simd.Int {
	if t.scanned == 1 {
		return t.steps()
	}
	return t.steps().Times(t.scanned)
}

// rest counts the elements of a scan that do not fill its lanes.
func (t *Timeline) rest() simd.Int { return t.elements().And(t.B.Int(loop.ScanLanes - 1)) }

// Place points to the timeline's first channel in a field whose rows are stride apart.
func (t *Timeline) Place(field string, stride simd.Int) simd.Ptr {
	return t.B.Pointer(field).Add(t.atChannel(t.Row.Mul(stride)))
}

// State points to the timeline's first channel in a field that has Dim values for each row.
func (t *Timeline) State(field string) simd.Ptr { return t.B.Pointer(field).Add(t.state) }

// Series is a pointer that follows the walk through Dst or X, and prefetches as it goes.
func (t *Timeline) Series(field string) simd.Ptr {
	p := t.SeriesOnDemand(field)
	t.cursors[len(t.cursors)-1].prefetches = true
	return p
}

// SeriesOnDemand is Series for a walk that skips some steps, and calls Prefetch at the others.
func (t *Timeline) SeriesOnDemand(field string) simd.Ptr {
	return t.Follow(t.B.Pointer(field).Add(t.first), t.Dim)
}

// Prefetch asks for a later strip of a step. The hardware does not see it coming, since the walk jumps from step to step.
func (t *Timeline) Prefetch(step simd.Ptr) {
	if t.Width > 1 {
		Prefetch(step.At(4*LineFloats), t.Width*t.B.Lanes(simd.F64))
	}
}

// Follow makes a pointer that follows the walk through steps that are stride apart.
func (t *Timeline) Follow(first simd.Ptr, stride simd.Int) simd.Ptr {
	switch {
	case t.Backward && t.scanned > 0:
		first = first.Add(t.elements().And(t.B.Int(-loop.ScanLanes)))
	case t.Backward:
		first, stride = first.Add(t.steps().Plus(-1).Mul(stride)), stride.Times(-1)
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
		left := t.steps().Var()
		b.DoWhile(func() {
			body(Moment{t, t.ragged})
			for _, c := range cursors {
				if c.prefetches {
					t.Prefetch(c.at)
				}
				c.at.Advance(c.stride)
			}
			left.Step(-1)
		}, left.AtLeast(1))
		return
	}
	move := func(n int) {
		for _, c := range cursors {
			c.at.Step(n)
		}
	}
	rest := func(n simd.Int) { b.If(n.AtLeast(1), func() { body(Moment{t, t.ragged}) }) }
	if t.Backward {
		rest(t.rest())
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
		if t.Backward {
			move(-loop.ScanLanes)
		}
		body(Moment{t, nil})
		if !t.Backward {
			move(loop.ScanLanes)
		}
		left.Step(-loop.ScanLanes)
	})
	if !t.Backward {
		rest(left)
	}
}
