package skeleton

import (
	"math"

	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A Recurrence is y = decay·y + u along a timeline.
type Recurrence struct {
	t     *Timeline
	Carry Doubles // y so far, per channel
	lost  Doubles // what rounding has taken from Carry; nil unless the recurrence is compensated
	only  string  // unless empty, it is compensated only in calls that set the bool argument of this name
	decay *DecayPowers
}

// DecayPowers are the powers of a decay that a scan needs. Nil stands for a decay of 1.
type DecayPowers struct {
	doubling []Doubles // decay to the 1, 2, 4, …, up to the steps taken at once
	lost     Doubles   // what rounding has taken from the last of those; nil if that is the decay itself
	byLane   Doubles   // what each lane keeps of the carry
}

// Recurrence starts one from a carry, which it makes a variable.
func (t *Timeline) Recurrence(carry Doubles, decay *DecayPowers) Recurrence {
	return Recurrence{t: t, Carry: carry.Vars(), decay: decay}
}

// Compensated is Recurrence for a decay that may be near 1. The rounding errors of all the steps that it remembers add up,
// which shows in float64 outputs. So for those, a second recurrence carries the errors of the first.
func (t *Timeline) Compensated(carry Doubles, decay *DecayPowers) Recurrence {
	r := t.Recurrence(carry, decay)
	if t.Is64 {
		r.lost = carry.Apply(func(v simd.Vec) simd.Vec { return v.Const(math.Copysign(0, -1)).Var() })
	}
	return r
}

// CompensatedIf is Compensated in the calls in which a bool argument is set.
func (t *Timeline) CompensatedIf(arg string, carry Doubles, decay *DecayPowers) Recurrence {
	r := t.Compensated(carry, decay)
	r.only = arg
	return r
}

// State is the variables of the recurrence.
func (r Recurrence) State() []Doubles {
	if r.lost == nil {
		return []Doubles{r.Carry}
	}
	return []Doubles{r.Carry, r.lost}
}

// Copy is the recurrence as it is now, in variables of its own.
func (r Recurrence) Copy() Recurrence {
	if r.Carry = r.Carry.Vars(); r.lost != nil {
		r.lost = r.lost.Vars()
	}
	return r
}

// Set takes the recurrence back to a copy.
func (r Recurrence) Set(to Recurrence) {
	r.Carry.Set(to.Carry)
	r.lost.Set(to.lost)
}

// PowersOf prepares a decay for all the recurrences that have it.
func (t *Timeline) PowersOf(decay Doubles) *DecayPowers {
	p := &DecayPowers{doubling: []Doubles{decay}, byLane: decay}
	if t.scanned == 0 {
		return p
	}
	p.lost = t.Constant(0)
	for n := t.scanned; n < loop.ScanLanes; n *= 2 {
		square := decay.Mul(decay)
		p.lost = p.lost.MulAdd(decay.Add(decay), decay.MulAdd(decay, square.Apply(simd.Vec.Neg)))
		decay, p.doubling = square, append(p.doubling, square)
	}
	firstStep := t.Each(func(_, first int) simd.Vec {
		return t.B.Table(simd.F64, func(lane int) float64 { return float64(max(0, 1-(first+lane)/t.scanned)) })
	})
	p.byLane = Recurrence{t: t, decay: p}.Scan(firstStep.Mul(p.doubling[0]))
	return p
}

// whole is the decay over the steps that are taken at once.
func (p *DecayPowers) whole() Doubles { return p.doubling[len(p.doubling)-1] }

// Next takes the next steps' u and returns their y.
func (r Recurrence) Next(u Doubles) Doubles { return r.Join(r.Scan(u)) }

// Scan solves the recurrence within the steps taken at once, as if the carry were zero.
// It shifts in −0, which changes no bit of any sum.
func (r Recurrence) Scan(u Doubles) Doubles {
	return r.t.scan(u, func(level int, earlier, u Doubles) Doubles {
		if r.decay == nil {
			return u.Add(earlier)
		}
		return earlier.MulAdd(r.decay.doubling[level], u)
	})
}

// scan combines each lane with the one a step before it, then with the one two steps before it, and so on.
func (t *Timeline) scan(x Doubles, combine func(level int, earlier, x Doubles) Doubles) Doubles {
	for n, level := t.scanned, 0; 0 < n && n < loop.ScanLanes; n, level = 2*n, level+1 {
		x = t.withEarlier(x, n, t.minusZero, func(i int, earlier simd.Vec) simd.Vec {
			return combine(level, Doubles{earlier}, Doubles{x.at(i)})[0]
		})
	}
	return x
}

// withEarlier combines each register of a scan with the lanes that come n before it, or with neutral for those that there are not.
// A register that would meet nothing but neutral stays as it is.
func (t *Timeline) withEarlier(x Doubles, n int, neutral simd.Vec, combine func(i int, earlier simd.Vec) simd.Vec) Doubles {
	lanes := t.B.Lanes(simd.F64)
	register := func(i int) simd.Vec {
		if i < 0 {
			return neutral
		}
		return x.at(i)
	}
	return t.Each(func(i, _ int) simd.Vec {
		if before := i - n/lanes; before >= 0 {
			return combine(i, register(before).Slide(register(before-1), n%lanes))
		}
		return x.at(i)
	})
}

// Latest is the last of the steps taken at once, in the form that state takes.
func (t *Timeline) Latest(x Doubles) Doubles {
	if t.scanned == 0 {
		return x
	}
	edge, first := x.at(t.Width-1), t.B.Lanes(simd.F64)-t.scanned
	return Doubles{edge.Shuffle(func(lane int) int { return first + lane%t.scanned })}
}

// Earlier is x a step earlier, given what it was before the steps taken at once.
func (t *Timeline) Earlier(x, before Doubles) Doubles {
	if t.scanned == 0 {
		return before
	}
	return t.withEarlier(x, t.scanned, before[0], func(_ int, earlier simd.Vec) simd.Vec { return earlier })
}

// Join adds the carry to what Scan gave, and moves the carry on.
func (r Recurrence) Join(local Doubles) Doubles {
	if r.decay != nil {
		return r.join(local, r.decay.byLane, r.decay.whole(), r.decay.lost)
	}
	y := local.Add(r.Carry)
	if r.t.Scans() { // the next steps need not wait for a shuffle of y
		r.Carry.Set(r.Carry.Add(r.t.Latest(local)))
	} else {
		r.Carry.Set(y)
	}
	return y
}

// join is Join, given what each lane keeps of the carry, what the last step keeps, and what rounding has taken from that, if anything.
func (r Recurrence) join(local, byLane, decay, decayLost Doubles) Doubles {
	latest := r.t.Latest(local)
	next := r.Carry.MulAdd(decay, latest)
	y := next
	if r.t.Scans() {
		y = r.Carry.MulAdd(byLane, local)
	}
	compensate := func() Doubles {
		// An infinity leaves a NaN in lost, which must not replace it.
		y := r.Carry.Add(r.lost.Apply(func(v simd.Vec) simd.Vec { return v.Eq(v).Keep(v) })).MulAdd(byLane, local)
		lost := latest.Sub(r.Carry.Zip3(decay, next, simd.Vec.NegMulAdd))
		if decayLost != nil {
			lost = r.Carry.MulAdd(decayLost, lost)
		}
		r.lost.Set(r.lost.MulAdd(decay, lost))
		return y
	}
	if b := r.t.B; r.lost != nil && r.only != "" {
		y = y.Vars()
		b.Rarely(b.Arg(r.only).IsZero().Not(), func() { y.Set(compensate()) })
	} else if r.lost != nil {
		y = compensate()
	}
	r.Carry.Set(next)
	return y
}

// ScanVarying is Scan for some recurrences in which every step has a decay of its own.
// It also returns what each lane keeps of a carry.
func (t *Timeline) ScanVarying(decay Doubles, us ...Doubles) (locals []Doubles, byLane Doubles) {
	for n := t.scanned; 0 < n && n < loop.ScanLanes; n *= 2 {
		for i, u := range us {
			us[i] = t.withEarlier(u, n, t.minusZero, func(r int, earlier simd.Vec) simd.Vec { return earlier.MulAdd(decay[r], u.at(r)) })
		}
		decay = t.withEarlier(decay, n, t.B.F64(1), func(r int, earlier simd.Vec) simd.Vec { return earlier.Mul(decay[r]) })
	}
	return us, decay
}

// JoinVarying is Join for what ScanVarying gave. relativeError is that of the last step's byLane, or nil to leave that alone.
func (r Recurrence) JoinVarying(local, byLane, relativeError Doubles) Doubles {
	decay := r.t.Latest(byLane)
	if relativeError == nil {
		return r.join(local, byLane, decay, nil)
	}
	return r.join(local, byLane, decay, decay.Mul(relativeError))
}

// Envelope solves y = max(fade·y, u), for u that is not negative. before is y so far.
func (t *Timeline) Envelope(before Doubles, fade *DecayPowers, u Doubles) Doubles {
	local := t.scan(u, func(level int, earlier, u Doubles) Doubles { return u.Max(earlier.Mul(fade.doubling[level])) })
	return local.Max(before.Mul(fade.byLane))
}
