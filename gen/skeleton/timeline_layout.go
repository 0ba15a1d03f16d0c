package skeleton

import (
	"cmp"
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// These lay the rows and channels of a tile on lanes, and write a walk for each way of doing so.

// A Journey prepares what all rows share, and returns the walk along one.
type Journey func(t *Timeline) (walk func())

// AlongTime writes a journey for each way of laying a tile on lanes.
func AlongTime(b *simd.Builder, course Course, prepare Journey) {
	for dim := 1; dim <= course.ScanDim; dim++ {
		b.If(b.Arg("Dim").Eq(b.Int(dim)), func() {
			scanRows(b, course, dim, prepare)
			b.Return()
		})
	}
	Timeline{Course: course, B: b}.eachStrip([]int{cmp.Or(course.Strip, 4)}, func(t *Timeline) { prepare(t)() })
}

// AlongTables writes the scan of a tile of one channel, whose loads and stores are float64.
func AlongTables(b *simd.Builder, walk func(t *Timeline)) {
	scanRows(b, Course{Float: Float{Is64: true}}, 1, func(t *Timeline) func() { return func() { walk(t) } })
}

func scanRows(b *simd.Builder, course Course, dim int, prepare Journey) {
	t := Timeline{Course: course, B: b, scanned: dim, Width: loop.ScanLanes / b.Lanes(simd.F64), Channel: b.Int(0)}
	t.minusZero = b.F64(math.Copysign(0, -1)).Var()
	walk := prepare(&t)
	t.eachRow(func() {
		for i, rest := 0, t.rest(); i < t.Width; i++ {
			t.ragged = append(t.ragged, DoubleSlotOf(b, rest, i*b.Lanes(simd.F64)))
		}
		t.locate()
		walk()
	})
}

// AcrossChannels writes a walk that never scans, for strips of some widths and then of single registers.
// A lone channel gets scalar loads and stores, which some CPUs do far faster than partial ones.
// AVX-512 has none, since the engine gives it no panel so narrow.
func AcrossChannels(b *simd.Builder, f Float, widths []int, walk func(t *Timeline)) {
	if !lastIsLone(b) && !PartsAreFree(b) {
		b.If(b.Arg("Channels").Eq(b.Int(1)), func() {
			t := Timeline{Course: Course{Float: f}, B: b, lone: true, Width: 1, Channel: b.Int(0)}
			t.eachRow(func() {
				t.locate()
				walk(&t)
			})
			b.Return()
		})
	}
	Timeline{Course: Course{Float: f}, B: b}.eachStrip(widths, walk)
}

// OneStrip is the walk of a single row that has exactly so many registers of channels, from the given one on.
func OneStrip(b *simd.Builder, channel simd.Int, width int) *Timeline {
	return &Timeline{B: b, Width: width, Row: b.Int(0), Channel: channel, Dim: b.Arg("Dim")}
}

// lastIsLone reports whether whole registers leave at most one channel.
func lastIsLone(b *simd.Builder) bool { return b.Lanes(simd.F64) == 2 }

// eachStrip takes the channels of each row in strips of each width in turn, then of one register, and then of a part of one.
func (t Timeline) eachStrip(widths []int, walk func(t *Timeline)) {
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
		for _, width := range widths {
			strips(width, width*b.Lanes(simd.F64), whole)
		}
		if !PartsAreFree(b) {
			strips(1, b.Lanes(simd.F64), whole)
		}
		strips(1, 1, func(strip *Timeline) {
			if strip.lone = lastIsLone(b); !strip.lone {
				strip.ragged = []DoubleSlot{DoubleSlotOf(b, left, 0)}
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
