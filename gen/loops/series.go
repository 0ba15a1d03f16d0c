package loops

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/gen/skeleton"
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

// state points to the timeline's first channel in a field that has Dim values for each row.
func (t *timeline) state(field string) simd.Ptr { return t.place(field, t.b.Arg("Dim")) }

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

// stepsInBulk is steps, except that a forward scan runs bulk for as long as times×ScanLanes elements are left.
func (t *timeline) stepsInBulk(times int, bulk, body func(now moment)) {
	b, cursors := t.b, t.cursors
	t.cursors = nil
	if t.scanned == 0 {
		b.Repeat(b.Arg("Steps"), func() {
			body(moment{t, t.ragged})
			for _, c := range cursors {
				// The hardware does not see the next strips coming, since the walk jumps from step to step.
				if t.width > 1 {
					skeleton.Prefetch(c.at.At(4*skeleton.LineFloats), t.width*b.Lanes(simd.F64))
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
