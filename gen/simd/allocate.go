package simd

import (
	"cmp"
	"math"
	"slices"
)

// allocate gives every use a physical register, spilling until they fit.
func (b *Builder) allocate() {
	b.prune()
	b.coalesce()
	spillable := register(len(b.classes)) // later registers only carry a spilled value to or from its slot
	for {
		conflicts := b.conflicts()
		stuck := b.colour(conflicts)
		if stuck == 0 {
			return
		}
		b.spill(b.cheapest(stuck, conflicts, spillable))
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

// colour assigns physical registers in order of first use. It returns the first register left without one, if any.
func (b *Builder) colour(conflicts []set) (stuck register) {
	physical := slices.Repeat([]int{-1}, len(b.classes))
	for _, i := range b.code {
		for _, u := range i.uses {
			if physical[u.register] < 0 {
				class := b.classes[u.register]
				var taken uint64
				for r := range conflicts[u.register].all() {
					if physical[r] >= 0 {
						taken |= 1 << physical[r]
					}
				}
				// An input's register comes first: it saves a move where the instruction overwrites one.
				var choices []int
				for _, v := range i.uses {
					if b.classes[v.register] == class && physical[v.register] >= 0 {
						choices = append(choices, physical[v.register])
					}
				}
				for p := range b.asm.registers(class) {
					choices = append(choices, p)
				}
				free := slices.IndexFunc(choices, func(p int) bool { return taken>>p&1 == 0 })
				if free < 0 {
					return u.register
				}
				physical[u.register] = choices[free]
			}
			u.physical = physical[u.register]
		}
	}
	return 0
}

// cheapest picks what to spill to make room for stuck: a register that is seldom used and is in the way of many.
func (b *Builder) cheapest(stuck register, conflicts []set, spillable register) (victim register) {
	heat := make([]float64, len(b.classes))
	for _, i := range b.code {
		for _, u := range i.uses {
			heat[u.register] += i.heat
		}
	}
	least := math.Inf(1)
	for _, r := range append(slices.Collect(conflicts[stuck].all()), stuck) {
		if cost := heat[r] / float64(len(slices.Collect(conflicts[r].all()))); r < spillable && cost < least {
			victim, least = r, cost
		}
	}
	require(victim != 0, "out of registers")
	return victim
}

// spill moves a register to the stack frame, or if it holds a constant loads that at each use.
func (b *Builder) spill(victim register) {
	class, constant, slot := b.classes[victim], b.holds[victim], b.frame
	if constant == nil {
		b.frame += map[bool]int{true: b.bytes, false: 16}[class == vector]
	}
	code := b.code
	b.code = nil
	for _, i := range code {
		var carrier register
		var reads, writes bool
		for _, u := range i.uses {
			if u.register == victim {
				if carrier == 0 {
					carrier = b.register(class)
				}
				u.register, reads, writes = carrier, reads || u.reads, writes || u.writes
			}
		}
		b.heat = i.heat
		switch {
		case constant != nil && writes:
			continue
		case constant != nil && reads:
			b.asm.constant(Vec{b: b, register: carrier, kind: I32}, constant)
		case reads:
			b.asm.reload(carrier, slot)
		}
		b.code = append(b.code, i)
		if writes && i.target == 0 {
			b.asm.spill(carrier, slot)
		}
	}
}
