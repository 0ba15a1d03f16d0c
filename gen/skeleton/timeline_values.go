package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// These move values into and out of the lanes of a timeline, whichever way it lays them.

func (m Moment) part(i int) DoubleSlot {
	if m.parts == nil {
		return DoubleSlot{}
	}
	return m.parts[i]
}

// channels is the part of a register that holds channels, which in a scan is all of it.
func (t *Timeline) channels() simd.Part {
	if t.Scans() || t.ragged == nil {
		return simd.Part{}
	}
	return t.ragged[0].F64
}

// Load reads the values of a moment.
func (m Moment) Load(p simd.Ptr) Doubles {
	if m.lone {
		return m.LoadChannels(p, m.Kind())
	}
	return m.Each(func(i, lane int) simd.Vec { return m.part(i).Load(m.Float, p.At(lane)) })
}

// loadWhole reads float64, whatever the type of the values. In a scan it reads whole registers, for which p must have room.
func (t *Timeline) loadWhole(p simd.Ptr) Doubles {
	return t.Each(func(_, lane int) simd.Vec { return t.channels().Load(p.At(lane)) })
}

// PerStep reads a float64 that each step has for all its channels. A scan must have one channel, and reads whole registers.
func (m Moment) PerStep(p simd.Ptr) Doubles {
	if m.scanned > 0 {
		return m.loadWhole(p)
	}
	return Doubles{p.Splat()}
}

// Store writes the outputs of a moment.
func (m Moment) Store(p simd.Ptr, x Doubles) {
	switch {
	case m.lone && m.Is64:
		p.StoreFirst(x[0])
	case m.lone:
		p.StoreFirst(simd.Narrow(x[0], x[0]))
	default:
		for i := range m.Width {
			m.part(i).Store(m.Float, p.At(i*m.B.Lanes(simd.F64)), x.at(i))
		}
	}
}

// Each makes a value for each register of a moment.
func (t *Timeline) Each(register func(i, firstLane int) simd.Vec) Doubles {
	x := make(Doubles, t.Width)
	for i := range x {
		x[i] = register(i, i*t.B.Lanes(simd.F64))
	}
	return x
}

// Number is a float64 argument in every lane.
func (t *Timeline) Number(field string) Doubles { return Doubles{t.B.Field(field).Splat()} }

// Constant is v in every lane.
func (t *Timeline) Constant(v float64) Doubles { return Doubles{t.B.F64(v)} }

// Zeros are variables for all the registers of a moment.
func (t *Timeline) Zeros() Doubles {
	return t.Each(func(_, _ int) simd.Vec { return t.B.F64(0).Var() })
}

// PerChannel is a value in the form that state takes: a scan repeats its channels over one register.
func (t *Timeline) PerChannel(v float64) Doubles {
	if t.scanned > 0 {
		return t.Constant(v)
	}
	return t.Each(func(_, _ int) simd.Vec { return t.B.F64(v) })
}

// LoadChannels reads one float32 or float64 for each channel.
func (t *Timeline) LoadChannels(p simd.Ptr, kind simd.Kind) Doubles {
	switch {
	case t.scanned > 0 || t.lone:
		x := p.Splat()
		if t.scanned == 2 {
			odd := t.B.Table(kind, func(lane int) float64 { return float64(lane % 2) })
			x = odd.Greater(x.Const(0)).Select(p.At(1).Splat(), x)
		}
		if kind == simd.F32 {
			x, _ = x.Widen()
		}
		return Doubles{x}
	case kind == simd.F32:
		return Moment{t, t.ragged}.Load(p)
	}
	return t.loadWhole(p)
}

// StoreChannels writes one float64 for each channel.
func (t *Timeline) StoreChannels(p simd.Ptr, x Doubles) {
	if t.scanned > 0 || t.lone {
		p.StoreFirst(x[0])
		if t.scanned == 2 {
			p.At(1).StoreFirst(x[0].Swap(1))
		}
		return
	}
	for i, v := range x {
		t.channels().Store(p.At(i*t.B.Lanes(simd.F64)), v)
	}
}

// LastStep picks the channels of the row's last step out of what the walk last computed.
func (t *Timeline) LastStep(x Doubles) Doubles {
	if t.scanned == 0 {
		return x
	}
	last := t.elements().Plus(-t.scanned).And(t.B.Int(loop.ScanLanes - 1)).Splat(simd.I64)
	picked := t.Each(func(i, first int) simd.Vec {
		stepStarts := t.B.Table(simd.I64, func(lane int) float64 { return float64((first + lane) &^ (t.scanned - 1)) })
		return last.Eq(stepStarts).Keep(x[i])
	})
	step := picked[0]
	for _, v := range picked[1:] {
		step = step.Or(v)
	}
	for distance := t.scanned; distance < t.B.Lanes(simd.F64); distance *= 2 {
		step = step.Or(step.Swap(distance))
	}
	return Doubles{step}
}

// A Counter numbers the steps of a walk.
type Counter struct {
	Doubles
	gain float64
}

// Count starts a counter at 1 more than the argument Before.
func (t *Timeline) Count() Counter {
	if t.scanned == 0 {
		return Counter{t.Number("Before").Add(t.Constant(1)).Vars(), 1}
	}
	steps := t.Each(func(_, first int) simd.Vec {
		return t.B.Table(simd.F64, func(lane int) float64 { return float64((first+lane)/t.scanned + 1) })
	})
	return Counter{t.Number("Before").Add(steps).Vars(), float64(loop.ScanLanes / t.scanned)}
}

// Tick moves the counter on to the next moment.
func (c Counter) Tick() { c.Set(c.Add(Doubles{c.Doubles[0].Const(c.gain)})) }
