package main

func drawSpread(p *problem) {
	p.coefficient = choose(p, 4*p.uniform(), 0, 1, 1, 0, 2, 0.5)
	p.side = p.weights(p.count * p.length)
	if !p.oneIn(8) {
		dropSigns(p.side)
	}
	p.skipSome(0, minusZero)
}

// expectSpread makes the reference of a mean, which has a tighter bound than the spread beside it.
func expectSpread(spread func(column) expectation) func(*problem) expectations {
	return func(p *problem) expectations {
		means := eachColumn(func(l column) expectation { return tightened(l.PositiveMean(l.x, l.w)) })
		return p.withSecond(means(p)[0], eachColumn(spread)(p)[0])
	}
}

func variance(l column) expectation { return l.Variance(l.x, l.w, l.coefficient) }
func stdDev(l column) expectation   { return l.StdDev(l.x, l.w, l.coefficient) }

func drawFiniteTemperature(p *problem) {
	if drawTemperature(p); p.coefficient == inf {
		p.coefficient = 1e308
	}
}

func expectLogSumExp(p *problem) expectations {
	var out []expectation
	for item := range p.count {
		for channel := range p.dim {
			out = append(out, p.LogSumExp(p.column(item, channel, p.kept(item)).x, p.length, p.coefficient))
		}
	}
	return expectations{out}
}
