package skeleton

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A Recurrence is y = decay·y + u along a timeline.
type Recurrence struct {
	t     *Timeline
	Carry Doubles // y so far, per channel
	decay *DecayPowers
}

// DecayPowers are those that a scan needs. Nil stands for a decay of 1.
type DecayPowers struct {
	doubling []Doubles // decay to the 1, 2, 4, …, up to the steps taken at once
	byLane   Doubles   // what each lane keeps of the carry
}

// Recurrence starts one from a carry, which it makes a variable.
func (t *Timeline) Recurrence(carry Doubles, decay *DecayPowers) Recurrence {
	return Recurrence{t, carry.Vars(), decay}
}

// PowersOf prepares a decay for all the recurrences that have it.
func (t *Timeline) PowersOf(decay Doubles) *DecayPowers {
	p := &DecayPowers{doubling: []Doubles{decay}}
	if t.scanned == 0 {
		return p
	}
	for n := t.scanned; n < loop.ScanLanes; n *= 2 {
		decay = decay.Mul(decay)
		p.doubling = append(p.doubling, decay)
	}
	firstStep := t.Each(func(_, first int) simd.Vec {
		return t.B.Table(simd.F64, func(lane int) float64 { return float64(max(0, 1-(first+lane)/t.scanned)) })
	})
	p.byLane = Recurrence{t: t, decay: p}.Scan(firstStep.Mul(p.doubling[0]))
	return p
}

// Next takes the next steps' u and returns their y.
func (r Recurrence) Next(u Doubles) Doubles { return r.Join(r.Scan(u)) }

// decayed is u + decay^(2^level)·y.
func (r Recurrence) decayed(y Doubles, level int, u Doubles) Doubles {
	if r.decay == nil {
		return u.Add(y)
	}
	return y.MulAdd(r.decay.doubling[level], u)
}

// Scan solves the recurrence within the steps taken at once, as if the carry were zero.
// It shifts in −0, which changes no bit of any sum.
func (r Recurrence) Scan(u Doubles) Doubles {
	t := r.t
	for n, level := t.scanned, 0; 0 < n && n < loop.ScanLanes; n, level = 2*n, level+1 {
		u = t.withEarlier(u, n, t.minusZero, func(i int, earlier simd.Vec) simd.Vec {
			return r.decayed(Doubles{earlier}, level, Doubles{u.at(i)})[0]
		})
	}
	return u
}

// withEarlier combines each register of a scan with the lanes that come n before it in the walk, or with neutral for those that there are not.
// A register that would meet nothing but neutral stays as it is.
func (t *Timeline) withEarlier(x Doubles, n int, neutral simd.Vec, combine func(i int, earlier simd.Vec) simd.Vec) Doubles {
	lanes := t.B.Lanes(simd.F64)
	register := func(i int) simd.Vec {
		if i < 0 || i >= t.Width {
			return neutral
		}
		return x.at(i)
	}
	return t.Each(func(i, _ int) simd.Vec {
		switch before, after := i-n/lanes, i+n/lanes; {
		case t.Backward && after < t.Width:
			return combine(i, register(after+1).Slide(register(after), lanes-n%lanes))
		case !t.Backward && before >= 0:
			return combine(i, register(before).Slide(register(before-1), n%lanes))
		}
		return x.at(i)
	})
}

// Join adds the carry to what Scan gave, and moves the carry on.
func (r Recurrence) Join(local Doubles) Doubles {
	t := r.t
	if t.scanned == 0 {
		r.Carry.Set(r.decayed(r.Carry, 0, local))
		return r.Carry
	}
	edge, first := local[t.Width-1], t.B.Lanes(simd.F64)-t.scanned
	if t.Backward {
		edge, first = local[0], 0
	}
	latest := Doubles{edge.Shuffle(func(lane int) int { return first + lane%t.scanned })}
	if r.decay == nil {
		y := local.Add(r.Carry)
		r.Carry.Set(r.Carry.Add(latest))
		return y
	}
	y := r.Carry.MulAdd(r.decay.byLane, local)
	r.Carry.Set(r.decayed(r.Carry, len(r.decay.doubling)-1, latest))
	return y
}

// Varying solves y = decay·y + u for each of some us, where every step has a decay of its own.
// It moves their carries on, and returns their ys. A scan must go forward, on one channel.
func (t *Timeline) Varying(decay Doubles, carries []Doubles, us ...Doubles) []Doubles {
	for n := 1; t.scanned > 0 && n < loop.ScanLanes; n *= 2 {
		for i, u := range us {
			us[i] = t.withEarlier(u, n, t.minusZero, func(r int, earlier simd.Vec) simd.Vec { return earlier.MulAdd(decay[r], u.at(r)) })
		}
		decay = t.withEarlier(decay, n, t.B.F64(1), func(r int, earlier simd.Vec) simd.Vec { return earlier.Mul(decay[r]) })
	}
	for i, carry := range carries {
		if us[i] = carry.MulAdd(decay, us[i]); t.scanned > 0 {
			carry.Set(Doubles{us[i][t.Width-1].Lane(t.B.Lanes(simd.F64) - 1)})
		} else {
			carry.Set(us[i])
		}
	}
	return us
}
