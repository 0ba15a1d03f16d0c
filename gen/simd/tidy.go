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
		if !i.isLoad || mentions[i.uses[1].register] != 2 || !foldInto(b.code[n+1:], i) {
			kept = append(kept, i)
		}
	}
	b.code = kept
}

func foldInto(later []*instruction, load *instruction) bool {
	base, loaded := load.uses[0].register, load.uses[1].register
	for _, i := range later {
		if n := slices.IndexFunc(i.uses, func(u *use) bool { return u.register == loaded }); n >= 0 {
			if !i.uses[n].foldable {
				return false
			}
			i.fold(i.uses[n], in(base), load.offset)
			i.note = load.note
			return true
		}
		if i.hasEffect && !i.isHint || slices.ContainsFunc(i.uses, func(u *use) bool { return u.writes && u.register == base }) {
			return false
		}
	}
	return false
}

// fold has an instruction read an operand from memory. It can do that for only one.
func (i *instruction) fold(u, base *use, offset int) {
	u.folded, u.base, u.offset = true, base, offset
	i.uses = slices.DeleteFunc(i.uses, func(v *use) bool { return v == u })
	for _, v := range i.uses {
		v.foldable = false
	}
	if base != nil {
		i.uses = append(i.uses, base)
	}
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
