package main

import (
	"fmt"

	"github.com/wavg/wavg/internal/oracle"
)

type expectation = oracle.Expectation

// expectations has the layout of results.
type expectations [][]expectation

// check returns the largest error, or the first output that is beyond the bound.
func (p *problem) check(want expectations, got results, bound float64) (worst float64, err error) {
	if len(got) != len(want) {
		return inf, fmt.Errorf("%d outputs, want %d", len(got), len(want))
	}
	for o := range want {
		if len(got[o]) != len(want[o]) {
			return inf, fmt.Errorf("output %d has %d values, want %d", o, len(got[o]), len(want[o]))
		}
		for i, e := range want[o] {
			if got[o][i] == absent {
				continue
			}
			off := p.ErrorOf(e, got[o][i], got, bound)
			if off > bound {
				return off, fmt.Errorf("output %d[%d] is %v, want %v: off by %.3g of the scale %.3g, bound %.3g",
					o, i, got[o][i], e.Want, off, e.Scale, bound)
			}
			worst = max(worst, off)
		}
	}
	return worst, nil
}

// tightened holds a mean to the bound of an average, in a row that has the looser bound of the spread beside it.
func tightened(mean expectation) expectation {
	mean.Scale *= averaged / modelled
	return mean
}

// withSecond adds the optional output, if the call asks for it.
func (p *problem) withSecond(first, second []expectation) expectations {
	if p.skipSecond {
		return expectations{first}
	}
	return expectations{first, second}
}
