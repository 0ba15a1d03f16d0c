package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// These move values into and out of the lanes of a timeline, whichever way it lays them.

func (m moment) part(i int) simd.Part {
	if m.parts == nil {
		return simd.Part{}
	}
	return m.parts[i]
}

func (m moment) Load(p simd.Ptr) doubles {
	return m.each(func(i, lane int) simd.Vec { return m.part(i).LoadWidened(p.At(lane)) })
}

func (m moment) Store(p simd.Ptr, x doubles) {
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
		return moment{t, t.ragged}.Load(p)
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
