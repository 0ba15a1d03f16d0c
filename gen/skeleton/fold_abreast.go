package skeleton

import "github.com/wavg/wavg/gen/simd"

// abreast folds a whole block of short rows of one length, with no weights, to the bits that they would get one by one.
// Adding the lanes of a row together costs as much as a hundred of its values do, and rows that go abreast share that work.
func (r rowFold) abreast() {
	b := r.b
	n, last, item, reduce := b.Arg("Len"), b.Arg("Items").Plus(-1), b.Int(0).Var(), b.Reducer()
	var tail []simd.Part
	for lane := 0; lane < simd.WideLanes; lane += b.Lanes(simd.F32) {
		tail = append(tail, b.Part(simd.F32, n.And(b.Int(simd.WideLanes-1)), lane))
	}
	b.DoWhile(func() {
		rows := make([]rowFold, simd.Abreast)
		for i := range rows {
			output := item.Plus(i).Min(last) // the last row stands in for those that are missing
			first := output.Mul(n)
			rows[i] = r
			rows[i].streams = streamsAt(b, first, first)
			rows[i].param = func(plane string) simd.Vec { return b.Pointer(plane).Add(output.Add(b.Arg("Output"))).Splat() }
		}
		folded, firstOutput := foldAbreast(rows, n, tail), item.Add(b.Arg("Output"))
		for i, lanes := range folded {
			reduction := r.Reductions[i]
			plane := reduction.at(b, firstOutput)
			for half, x := range reduction.asStored(reduce(lanes, reduction.combine)) {
				if first := half * b.Lanes(x.Kind()); first < simd.Abreast {
					plane.At(first).Store(x)
				}
			}
		}
		item.Step(simd.Abreast)
	}, last.Less(item).Not())
	b.Return()
}

// foldAbreast goes along n positions of some rows. It returns the lanes of each reduction, row by row.
func foldAbreast(rows []rowFold, n simd.Int, tail []simd.Part) (lanes [][]simd.Wide) {
	b, left := rows[0].b, n.Var()
	index := rows[0].laneIndices().Var()
	lanes = make([][]simd.Wide, len(rows[0].Reductions))
	tallies := make([][]tally, len(rows))
	for i, r := range rows {
		var own []simd.Wide
		for k, reduction := range r.Reductions {
			own = append(own, runningLanes(b, reduction))
			lanes[k] = append(lanes[k], own[k])
		}
		tallies[i] = r.tallies(own)
	}
	step := func(parts []simd.Part) {
		for p, part := range parts {
			for i := range rows {
				terms, g := rows[i].visit(p*b.Lanes(simd.F32), part, index)
				tallies[i][p].set(tallies[i][p].plus(b, terms, g))
			}
		}
	}
	b.While(left.AtLeast(simd.WideLanes), func() {
		step(make([]simd.Part, len(tail)))
		for _, r := range rows {
			r.streams.step(simd.WideLanes)
		}
		index.Set(index.Add(b.F32(simd.WideLanes)))
		left.Step(-simd.WideLanes)
	})
	b.If(left.AtLeast(1), func() { step(tail) })
	return lanes
}
