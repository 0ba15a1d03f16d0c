package main

import (
	"slices"
)

// column is one channel of one item, without the positions that are skipped.
type column struct {
	*problem
	item int
	at   []int
	x    []float64
	w    []float64 // nil for uniform weights
}

func (p *problem) column(item, channel int, at []int) column {
	l := column{problem: p, item: item, at: at, x: make([]float64, len(at))}
	for j, i := range at {
		l.x[j] = p.x[(item*p.length+i)*p.dim+channel]
	}
	return l
}

// rows are an item's vectors at some positions.
func (p *problem) rows(item int, at []int) [][]float64 {
	rows := make([][]float64, len(at))
	for j, i := range at {
		rows[j] = p.position(item*p.length + i)
	}
	return rows
}

// sideAt is an item's weights or scores at some positions.
func (p *problem) sideAt(item int, at []int) []float64 {
	side := make([]float64, len(at))
	for j, i := range at {
		side[j] = p.side[item*p.length+i]
	}
	return side
}

// keptUnless lists the kept positions whose weight or score is not the one that skips them.
func (p *problem) keptUnless(item int, skip float64) []int {
	return slices.DeleteFunc(p.kept(item), func(i int) bool { return p.side != nil && p.side[item*p.length+i] == skip })
}

// eachColumn makes the reference of a pooling kernel from its formula for a column that keeps something.
func eachColumn(formula func(column) expectation) func(*problem) expectations {
	return func(p *problem) expectations {
		var out []expectation
		for item := range p.count {
			at := p.keptUnless(item, 0)
			for channel := range p.dim {
				l := p.column(item, channel, at)
				if p.side != nil {
					l.w = p.sideAt(item, at)
				}
				if len(at) == 0 {
					out = append(out, expectation{})
				} else {
					out = append(out, formula(l))
				}
			}
		}
		return expectations{out}
	}
}

// eachItem makes the reference of a kernel that derives weights from the vectors that an item keeps.
func (p *problem) eachItem(formula func(rows [][]float64, dim int) (pooled, weights []expectation)) expectations {
	var pooled []expectation
	weights := make([]expectation, p.count*p.length)
	for item := range p.count {
		at := p.kept(item)
		vector, kept := formula(p.rows(item, at), p.dim)
		pooled = append(pooled, vector...)
		for j, i := range at {
			weights[item*p.length+i] = kept[j]
		}
	}
	return p.withSecond(pooled, weights)
}

// position is the vector at one of the positions of all items.
func (p *problem) position(i int) []float64 { return p.x[i*p.dim:][:p.dim] }
