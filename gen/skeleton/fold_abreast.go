package skeleton

import "github.com/wavg/wavg/gen/simd"

// abreastIfShort folds a block of several short rows of one length, with no weights, and returns from the loop. It leaves any other block.
// Adding the lanes of a row together costs as much as a hundred of its values do, and rows that go abreast share that work.
// Abreast means several at once, each in registers of its own. They get the bits that they would get one by one.
func (r rowFold) abreastIfShort() {
	b := r.b
	b.If(b.Pointer("Runs").Address().Add(b.Pointer("Weights").Address()).IsZero(), func() {
		b.If(b.Arg("Len").AtLeast(shortRow+1).Not(), func() { b.If(b.Arg("Items").AtLeast(2), r.abreast) })
	})
}

func (r rowFold) abreast() {
	b := r.b
	n, last, item, reduce := b.Arg("Len"), b.Arg("Items").Plus(-1), b.Int(0).Var(), b.Reducer()
	var tail []simd.Part
	for lane := 0; lane < simd.WideLanes; lane += b.Lanes(simd.F32) {
		tail = append(tail, b.Part(simd.F32, n.And(b.Int(simd.WideLanes-1)), lane))
	}
	b.DoWhile(func() {
		r.indices = startIndices(b)
		rows := make([]rowFold, simd.Abreast)
		for i := range rows {
			first := item.Plus(i).Min(last).Mul(n) // the last row stands in for those that are missing
			rows[i] = r
			rows[i].streams = streamsAt(b, first, first)
		}
		for i, lanes := range foldAbreast(rows, n, tail) {
			reduction := r.Reductions[i]
			plane := reduction.at(b, item)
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
		for vec, part := range parts {
			offset := vec * b.Lanes(simd.F32)
			index := rows[0].index(offset)
			for i, r := range rows {
				at, g := r.position(offset, part)
				at.Index = func() simd.Vec { return index }
				tallies[i][vec].set(tallies[i][vec].plus(b, r.Terms(at), g))
			}
		}
	}
	b.While(left.AtLeast(simd.WideLanes), func() {
		step(make([]simd.Part, len(tail)))
		for _, r := range rows {
			r.streams.x.At(512).Prefetch() // a CPU does not see the order in these short streams
			r.streams.step(simd.WideLanes)
		}
		rows[0].stepIndices(simd.WideLanes)
		left.Step(-simd.WideLanes)
	})
	b.If(left.AtLeast(1), func() { step(tail) })
	return lanes
}
