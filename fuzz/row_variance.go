package main

func drawVariances(p *problem) {
	p.side = p.sometimesFarApart(p.drawBeside(anyOf(p, len(p.x), p.count*p.length)))
	if !p.oneIn(8) {
		dropSigns(p.side)
	}
	p.skipSome(inf)
}

func expectInverseVarianceMean(p *problem) expectations {
	var means, combined []expectation
	for item := range p.count {
		for channel := range p.dim {
			var at []int
			var variances []float64
			for _, i := range p.kept(item) {
				index := item*p.length + i
				if len(p.side) == len(p.x) {
					index = index*p.dim + channel
				}
				if v := p.side[index]; v != inf {
					at, variances = append(at, i), append(variances, v)
				}
			}
			mean, variance := p.InverseVarianceMean(p.column(item, channel, at).x, variances)
			means, combined = append(means, mean), append(combined, variance)
		}
	}
	return p.withSecond(means, combined)
}

func expectInverseVariancePool(p *problem) expectations { return p.eachItem(p.InverseVariancePool) }
