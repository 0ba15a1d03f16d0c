package loops

import (
	"github.com/wavg/wavg/gen/simd"
	"github.com/wavg/wavg/internal/loop"
)

// A recurrence is y = decay·y + u along a timeline.
type recurrence struct {
	t     *timeline
	carry doubles // y so far, per channel
	decay *decayPowers
}

// decayPowers are those that a scan needs. Nil stands for a decay of 1.
type decayPowers struct {
	doubling []doubles // decay to the 1, 2, 4, …, up to the steps taken at once
	byLane   doubles   // what each lane keeps of the carry
}

func (t *timeline) powersOf(decay doubles) *decayPowers {
	p := &decayPowers{doubling: []doubles{decay}}
	if t.scanned == 0 {
		return p
	}
	for n := t.scanned; n < loop.ScanLanes; n *= 2 {
		decay = decay.mul(decay)
		p.doubling = append(p.doubling, decay)
	}
	firstStep := t.each(func(_, first int) simd.Vec {
		return t.b.Table(simd.F64, func(lane int) float64 { return float64(max(0, 1-(first+lane)/t.scanned)) })
	})
	p.byLane = recurrence{t: t, decay: p}.scan(firstStep.mul(p.doubling[0]))
	return p
}

// next takes the next steps' u and returns their y.
func (r recurrence) next(u doubles) doubles { return r.join(r.scan(u)) }

// decayed is u + decay^(2^level)·y.
func (r recurrence) decayed(y doubles, level int, u doubles) doubles {
	if r.decay == nil {
		return u.add(y)
	}
	return y.mulAdd(r.decay.doubling[level], u)
}

// scan solves the recurrence within the steps taken at once, as if the carry were zero.
// It shifts in −0, which changes no bit of any sum, so a target may skip the registers that would get nothing else.
func (r recurrence) scan(u doubles) doubles {
	t := r.t
	lanes := t.b.Lanes(simd.F64)
	for n, level := t.scanned, 0; 0 < n && n < loop.ScanLanes; n, level = 2*n, level+1 {
		register := func(i int) simd.Vec {
			if i < 0 || i >= t.width {
				return t.minusZero
			}
			return u.at(i)
		}
		u = t.each(func(i, _ int) simd.Vec {
			from := i - n/lanes
			if t.backward {
				from = i + n/lanes
			}
			var earlier simd.Vec
			switch {
			case from < 0 || from >= t.width:
				return u.at(i)
			case t.backward:
				earlier = register(from+1).Slide(register(from), lanes-n%lanes)
			default:
				earlier = register(from).Slide(register(from-1), n%lanes)
			}
			return r.decayed(doubles{earlier}, level, doubles{u.at(i)})[0]
		})
	}
	return u
}

// join adds the carry to what scan gave, and moves the carry on.
func (r recurrence) join(local doubles) doubles {
	t := r.t
	if t.scanned == 0 {
		r.carry.set(r.decayed(r.carry, 0, local))
		return r.carry
	}
	edge, first := local[t.width-1], t.b.Lanes(simd.F64)-t.scanned
	if t.backward {
		edge, first = local[0], 0
	}
	latest := doubles{edge.Shuffle(func(lane int) int { return first + lane%t.scanned })}
	if r.decay == nil {
		y := local.add(r.carry)
		r.carry.set(r.carry.add(latest))
		return y
	}
	y := r.carry.mulAdd(r.decay.byLane, local)
	r.carry.set(r.decayed(r.carry, len(r.decay.doubling)-1, latest))
	return y
}
