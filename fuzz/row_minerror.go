package main

// smallGram keeps one side of an item short, since the reference takes the cube of it.
func smallGram(r *recipe) {
	const most = 36
	r.count = min(r.count, 4)
	if min(r.length, r.dim) > most {
		if r.seed%2 == 0 {
			r.length = 1 + r.length%most
		} else {
			r.dim = 1 + r.dim%most
		}
	}
}

func expectMinErrorPool(p *problem) expectations { return p.eachItem(p.MinErrorPool) }
