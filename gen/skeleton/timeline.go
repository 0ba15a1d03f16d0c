package skeleton

import (
	"slices"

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
	ragged            []DoubleSlot                    // the last channels, or the last elements of a scan
	minusZero         simd.Vec                        // for a scan
	cursors           []timeCursor
}

// A Course says how a loop walks its rows.
type Course struct {
	Float
	ScanDim int  // up to so many channels are scanned
	Strip   int  // the registers of channels that go together; 0 means 4
	Runs    bool // rows may have starts and lengths of their own
}

type timeCursor struct {
	at         simd.Ptr
	stride     simd.Int
	prefetches bool
}

// Scans reports whether the lanes hold consecutive steps.
func (t *Timeline) Scans() bool { return t.scanned > 0 }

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
	return t.Follow(t.B.Pointer(field).As(t.Kind()).Add(t.first), t.Dim)
}

// Table is a pointer that follows the walk through a field that has one float64 for each step.
func (t *Timeline) Table(field string) simd.Ptr { return t.Follow(t.B.Pointer(field), t.B.Int(1)) }

// Resumable runs the steps of a walk whose variables are state. It takes them up from the tile before, if there is one,
// and saves them for the next, with zero for those that have decayed to nothing. Any further variables are saved as they are.
func (t *Timeline) Resumable(state []Doubles, steps func(), further ...Doubles) {
	b := t.B
	if len(state)+len(further) > loop.SavedPlanes {
		panic("too much state to save")
	}
	eachSaved := func(visit func(saved simd.Ptr, x Doubles)) {
		saved := b.Pointer("Saved").Add(t.Channel)
		for _, x := range slices.Concat(state, further) {
			visit(saved, x)
			saved = saved.Add(b.Arg("Channels"))
		}
	}
	b.Rarely(b.Arg("Resume").AtLeast(1), func() {
		eachSaved(func(saved simd.Ptr, x Doubles) { x.Set(t.LoadChannels(saved, simd.F64)) })
	})
	steps()
	b.Rarely(b.IsNil("Saved").Not(), func() {
		for _, x := range state {
			x.Set(t.Flushed(x))
		}
		eachSaved(t.StoreChannels)
	})
}

// Prefetch asks for a later strip of a step. The hardware does not see it coming, since the walk jumps from step to step.
func (t *Timeline) Prefetch(step simd.Ptr) {
	if t.Width > 1 {
		words := t.Width * t.B.Lanes(simd.F64)
		if t.Is64 {
			words *= 2
		}
		Prefetch(step.As(simd.F32).At(max(4*loop.LineFloats, 2*words)), words)
	}
}

// Follow makes a pointer that follows the walk through steps that are stride apart.
func (t *Timeline) Follow(first simd.Ptr, stride simd.Int) simd.Ptr {
	c := timeCursor{at: first.Var(), stride: stride}
	t.cursors = append(t.cursors, c)
	return c.at
}

// A Moment is where a walk stands. It holds the parts of its registers, unless they are whole.
type Moment struct {
	*Timeline
	parts []DoubleSlot
}

// Steps runs body along the row, and moves the pointers that follow it. A walk may have it in each of several branches.
func (t *Timeline) Steps(body func(now Moment)) { t.StepsInBulk(0, nil, body) }

// StepsInBulk is Steps, except that a scan runs bulk for as long as times×ScanLanes elements are left.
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
	left := t.elements().Var()
	if n := times * loop.ScanLanes; n > 0 {
		b.While(left.AtLeast(n), func() {
			bulk(Moment{t, nil})
			move(n)
			left.Step(-n)
		})
	}
	b.While(left.AtLeast(loop.ScanLanes), func() {
		body(Moment{t, nil})
		move(loop.ScanLanes)
		left.Step(-loop.ScanLanes)
	})
	b.If(left.AtLeast(1), func() { body(Moment{t, t.ragged}) })
}
