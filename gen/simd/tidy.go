package simd

import "slices"

// foldLoads drops each load whose only reader can take it from memory, if nothing between the two could change that.
func (b *Builder) foldLoads() {
	mentions := make([]int, len(b.classes))
	for _, i := range b.code {
		for _, u := range i.uses {
			mentions[u.register]++
		}
	}
	var kept []*instruction
	for n, i := range b.code {
		if i.loads == nil || mentions[i.uses[len(i.uses)-1].register] != 2 || !foldInto(b.code[n+1:], i) {
			kept = append(kept, i)
		}
	}
	b.code = kept
}

func foldInto(later []*instruction, load *instruction) bool {
	loaded := load.uses[len(load.uses)-1].register
	movesAddress := func(u *use) bool {
		return u.writes && slices.ContainsFunc(load.loads.uses(), func(part *use) bool { return part.register == u.register })
	}
	for _, i := range later {
		if n := slices.IndexFunc(i.uses, func(u *use) bool { return u.register == loaded }); n >= 0 {
			if !i.uses[n].foldable {
				return false
			}
			i.fold(i.uses[n], *load.loads)
			i.note = load.note
			return true
		}
		if i.hasEffect && !i.isHint || slices.ContainsFunc(i.uses, movesAddress) {
			return false
		}
	}
	return false
}

// fold has an instruction read an operand from memory. It can do that for only one.
func (i *instruction) fold(u *use, at address) {
	u.folded, u.address = true, at
	i.uses = slices.DeleteFunc(i.uses, func(v *use) bool { return v == u })
	for _, v := range i.uses {
		v.foldable = false
	}
	i.uses = append(i.uses, at.uses()...)
}

// mergeLabels leaves one label at each place, and numbers them in order.
func (b *Builder) mergeLabels() {
	b.labelNumbers = make([]int, b.labels+1)
	count, afterLabel := 0, false
	b.code = slices.DeleteFunc(b.code, func(i *instruction) bool {
		repeated := afterLabel && i.label != 0
		if afterLabel = i.label != 0; afterLabel && !repeated {
			count++
		}
		b.labelNumbers[i.label] = count
		return repeated
	})
}
