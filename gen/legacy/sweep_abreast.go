package legacy

import "github.com/wavg/wavg/gen/simd"

// Adding the lanes of a row together costs as much as a hundred of its values do. Rows that go abreast share that work.

// abreastBelow is the length from which a sum, along its lane and then across the lanes, would round over 16 times.
const abreastBelow = 13*simd.WideLanes + 1

// goesAbreast reports whether a sweep has that form. Heavier terms hide what it saves.
func (s sweep) goesAbreast(weighted bool) bool { return s.light && !s.stores && !weighted }

// ifAbreast runs body and returns, for rows of n positions that are short enough.
func ifAbreast(b *simd.Builder, n simd.Int, body func()) {
	b.If(n.AtLeast(abreastBelow).Not(), func() {
		body()
		b.Return()
	})
}

// abreast is the form of a sweep for short rows of one length, with no weights.
func (s sweep) abreast(b *simd.Builder) {
	n, last, item := b.Arg("Len"), b.Arg("Items").Plus(-1), b.Int(0).Var()
	r, tail, reduce := s.row(b, false), tailOf(b, n), b.Reducer()
	b.DoWhile(func() {
		rows := make([]row, simd.Abreast)
		for i := range rows {
			output := item.Plus(i).Min(last) // the last row stands in for those that are missing
			rows[i] = r
			rows[i].streams = streamsAt(b, output.Mul(n))
			rows[i].param = func(plane string) simd.Vec { return b.Field(plane).Add(output).Splat() }
		}
		for i, lanes := range foldAbreast(rows, n, tail) {
			f := s.folds[i]
			plane := b.Field(f.plane).Add(item)
			for half, x := range f.asStored(reduce(lanes, f.combine)) {
				if first := half * b.Lanes(x.Kind()); first < simd.Abreast {
					plane.At(first).Store(x)
				}
			}
		}
		item.Step(simd.Abreast)
	}, last.Less(item).Not())
}

// tailOf is what n positions leave of their last Wide, part by part.
func tailOf(b *simd.Builder, n simd.Int) (tail []simd.Part) {
	for lane := 0; lane < simd.WideLanes; lane += b.Lanes(simd.F32) {
		tail = append(tail, b.Part(simd.F32, n.And(b.Int(simd.WideLanes-1)), lane))
	}
	return tail
}

// foldAbreast goes along n positions of some rows. It returns the lanes of each fold, row by row.
func foldAbreast(rows []row, n simd.Int, tail []simd.Part) (lanes [][]simd.Wide) {
	b, folds, left := rows[0].b, rows[0].folds, n.Var()
	position := b.Table(simd.F32, func(lane int) float64 { return float64(lane) }).Add(rows[0].first).Var()
	lanes = make([][]simd.Wide, len(folds))
	tallies := make([][]tally, len(rows))
	for i := range rows {
		for k, f := range folds {
			lanes[k] = append(lanes[k], runningLanes(b, f))
		}
		tallies[i] = rows[i].tallies(func(_ fold, k, part int) simd.Vec { return lanes[k][i][part%len(lanes[k][i])] })
	}
	step := func(parts []simd.Part) {
		for index, part := range parts {
			for i := range rows {
				terms, g := rows[i].visit(index*b.Lanes(simd.F32), part, position)
				tallies[i][index].set(tallies[i][index].plus(b, terms, g))
			}
		}
	}
	b.While(left.AtLeast(simd.WideLanes), func() {
		step(make([]simd.Part, len(tail)))
		for _, r := range rows {
			r.streams.step(simd.WideLanes)
		}
		position.Set(position.Add(b.F32(simd.WideLanes)))
		left.Step(-simd.WideLanes)
	})
	b.If(left.AtLeast(1), func() { step(tail) })
	return lanes
}

// runningLanes are the variables of a fold along one row. Only a sum depends on its order, and so needs all 16 lanes.
func runningLanes(b *simd.Builder, f fold) simd.Wide {
	start := func(int) simd.Vec { return f.none(b, f.kind).Var() }
	if f.kind == simd.F32 {
		return b.Wide(f.kind, start)
	}
	return simd.Wide{start(0)}
}
