package simd

import (
	"cmp"
	"math/bits"
	"slices"
)

// allocate gives every use a physical register, spilling until they fit.
func (b *Builder) allocate() {
	b.prune()
	b.coalesce()
	b.foldLoads()
	spillable := register(len(b.classes)) // later registers only carry a spilled value to or from its slot
	for {
		victims := b.colour(b.conflicts(), spillable)
		if len(victims) == 0 {
			return
		}
		for _, r := range victims {
			b.spill(r)
		}
	}
}

// coalesce merges the two registers of each copy where it can, hottest first.
func (b *Builder) coalesce() {
	conflicts := b.conflicts()
	merged := map[register]register{}
	find := func(r register) register {
		for merged[r] != 0 {
			r = merged[r]
		}
		return r
	}
	copies := slices.DeleteFunc(slices.Clone(b.code), func(i *instruction) bool { return !i.isCopy })
	slices.SortStableFunc(copies, func(i, j *instruction) int { return cmp.Compare(j.heat, i.heat) })
	for _, i := range copies {
		to, from := find(i.uses[0].register), find(i.uses[1].register)
		if to == from || conflicts[to].has(from) || b.holds[from] != nil {
			continue
		}
		merged[from] = to
		conflicts[to].addAll(conflicts[from])
		for r := range conflicts[from].all() {
			conflicts[r].add(to)
		}
	}
	b.code = slices.DeleteFunc(b.code, func(i *instruction) bool {
		for _, u := range i.uses {
			u.register = find(u.register)
		}
		return i.isCopy && i.uses[0].register == i.uses[1].register
	})
}

// colour assigns physical registers in order of first use. Where none is left it evicts the register that is
// least used for the room that it takes. It returns those evicted.
func (b *Builder) colour(conflicts []set, spillable register) (victims []register) {
	const unassigned, evicted = -1, -2
	physical, cost := slices.Repeat([]int{unassigned}, len(b.classes)), make([]float64, len(b.classes))
	for _, i := range b.code {
		for _, u := range i.uses {
			cost[u.register] += u.spillCost() * i.heat / float64(conflicts[u.register].len())
		}
	}
	for _, i := range b.code {
		for _, u := range i.uses {
			for physical[u.register] == unassigned {
				var taken uint64
				victim := u.register
				for r := range conflicts[u.register].all() {
					if physical[r] >= 0 {
						taken |= 1 << physical[r]
						if r < spillable && (victim >= spillable || cost[r] < cost[victim]) {
							victim = r
						}
					}
				}
				// An input's register comes first: it saves a move where the instruction overwrites one.
				p := bits.TrailingZeros64(^taken)
				for _, v := range slices.Backward(i.uses) {
					if q := physical[v.register]; b.classes[v.register] == b.classes[u.register] && q >= 0 && taken>>q&1 == 0 {
						p = q
					}
				}
				if p < b.asm.registers(b.classes[u.register]) {
					physical[u.register] = p
					break
				}
				require(victim < spillable, "out of registers")
				physical[victim], victims = evicted, append(victims, victim)
			}
			u.physical = physical[u.register]
		}
	}
	return victims
}

// spillCost is what a use would cost if its register were in memory. A store also delays the next load.
func (u *use) spillCost() float64 {
	switch {
	case u.writes:
		return 4
	case u.foldable:
		return 1
	}
	return 2
}

// spill moves a register to the stack frame, or if it holds a constant loads that where it is used.
func (b *Builder) spill(victim register) {
	class, constant, slot := b.classes[victim], b.holds[victim], b.frame[b.classes[victim]]
	if constant == nil {
		b.frame[class] += either(class == vector, b.bytes, 8)
	}
	var carrier register // of the value, if the instruction before has it in one
	code := b.code
	b.code = nil
	for _, i := range code {
		uses := slices.DeleteFunc(slices.Clone(i.uses), func(u *use) bool { return u.register != victim })
		reads := slices.ContainsFunc(uses, func(u *use) bool { return u.reads })
		writes := slices.ContainsFunc(uses, func(u *use) bool { return u.writes })
		switch b.heat = i.heat; {
		case constant != nil && writes:
			continue
		case len(uses) == 0:
			carrier = 0
		case carrier == 0 && len(uses) == 1 && uses[0].foldable:
			i.fold(uses[0], address{offset: slot})
		case carrier == 0:
			if carrier = b.register(class); constant != nil {
				b.asm.constant(Vec{b: b, register: carrier, kind: I32}, constant)
			} else if reads {
				b.asm.reload(carrier, slot)
			}
		}
		for _, u := range uses {
			u.register = cmp.Or(carrier, victim)
		}
		b.code = append(b.code, i)
		if writes {
			b.asm.spill(carrier, slot)
		}
	}
}
