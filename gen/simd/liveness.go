package simd

import (
	"iter"
	"math/bits"
	"slices"
)

// A set of registers.
type set []uint64

func (b *Builder) newSet() set { return make(set, len(b.classes)/64+1) }

func (s set) has(r register) bool { return s[r/64]>>(r%64)&1 != 0 }
func (s set) add(r register)      { s[r/64] |= 1 << (r % 64) }
func (s set) remove(r register)   { s[r/64] &^= 1 << (r % 64) }

func (s set) addAll(t set) {
	for i := range t {
		s[i] |= t[i]
	}
}

func (s set) len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s set) all() iter.Seq[register] {
	return func(yield func(register) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(register(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// needed reports whether an instruction does anything, given the registers live after it.
func (i *instruction) needed(live set) bool {
	return i.hasEffect || slices.ContainsFunc(i.uses, func(u *use) bool { return u.writes && live.has(u.register) })
}

// backward visits the needed instructions, last first, each with the registers live after it.
func (b *Builder) backward(visit func(i *instruction, live set)) {
	atLabel := make([]set, b.labels+1)
	for l := range atLabel {
		atLabel[l] = b.newSet()
	}
	pass := func(visit func(*instruction, set)) (changed bool) {
		live := b.newSet()
		for _, i := range slices.Backward(b.code) {
			if i.neverFalls {
				clear(live)
			}
			if i.target != 0 {
				live.addAll(atLabel[i.target])
			}
			if !i.needed(live) {
				continue
			}
			visit(i, live)
			for _, u := range i.uses {
				if u.writes {
					live.remove(u.register)
				}
			}
			for _, u := range i.uses {
				if u.reads {
					live.add(u.register)
				}
			}
			if i.label != 0 && !slices.Equal(atLabel[i.label], live) {
				changed = true
				copy(atLabel[i.label], live)
			}
		}
		require(slices.Max(live) == 0, "a value is used outside the branch or loop that makes it")
		return changed
	}
	for pass(func(*instruction, set) {}) {
	}
	pass(visit)
}

// prune drops the instructions whose results nothing uses.
func (b *Builder) prune() {
	var needed []*instruction
	b.backward(func(i *instruction, _ set) { needed = append(needed, i) })
	slices.Reverse(needed)
	b.code = needed
}

// conflicts gives, for each register, those that cannot share its physical register.
func (b *Builder) conflicts() []set {
	conflicts := make([]set, len(b.classes))
	for r := range conflicts {
		conflicts[r] = b.newSet()
	}
	link := func(r, s register) {
		if r != s && b.classes[r] == b.classes[s] {
			conflicts[r].add(s)
			conflicts[s].add(r)
		}
	}
	b.backward(func(i *instruction, live set) {
		for _, u := range i.uses {
			if !u.writes {
				continue
			}
			for r := range live.all() {
				if !i.isCopy || r != i.uses[1].register {
					link(u.register, r)
				}
			}
			if i.writesEarly {
				for _, v := range i.uses {
					link(u.register, v.register)
				}
			}
		}
	})
	return conflicts
}
