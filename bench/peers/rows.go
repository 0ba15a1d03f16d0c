package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

// baseline is what a row's target is a multiple of.
type baseline string

const (
	goPeer    baseline = "Go"
	plainLoop baseline = "plain"
	torch     baseline = "torch"
)

// row is a workload with the speed-up that the best path must reach.
type row struct {
	workload.Case
	target float64
	over   baseline
}

// avx2Share is how much of each target the AVX2 path must reach.
const avx2Share = 0.7

func caseOf(name string, shape workload.Shape) workload.Case {
	k, err := workload.Find(name)
	if err != nil {
		panic(err)
	}
	return k.On(shape)
}

func powerMeanOf(shape workload.Shape, p float64) workload.Case {
	c := caseOf("PowerMean", shape)
	c.P = p
	return c
}

func masked(c workload.Case, m workload.Masking) workload.Case {
	c.Mask = m
	return c
}

// headlineRows are the workloads that have a target of their own.
func headlineRows() []row {
	long, short, batch := workload.LongRows, workload.ShortRows, workload.Sequences(32, 128, 384)
	return []row{
		{caseOf("EMAUpdate", workload.Flat(1<<16)), 1.2, goPeer},
		{caseOf("EMAUpdate", workload.Flat(1<<20)), 1.3, goPeer},
		{caseOf("EMAUpdate", workload.Flat(1<<25)), 1.1, goPeer},
		{caseOf("EMAUpdateBatch", workload.Rows(2000, 256)), 1.2, goPeer},
		{caseOf("SoftmaxPool", workload.Tokens), 1.8, goPeer},
		{caseOf("SoftmaxPool", batch), 1.8, goPeer},
		{caseOf("SoftmaxMean", long), 2.2, goPeer},
		{caseOf("SoftmaxMean", short), 3, goPeer},
		{powerMeanOf(long, 2.5), 5, goPeer},
		{powerMeanOf(short, 2.5), 4, goPeer},
		{powerMeanOf(long, 3), 2.5, goPeer},
		{powerMeanOf(short, 3), 3, goPeer},
		{masked(caseOf("Mean", batch), workload.Padded), 1.8, goPeer},
		{caseOf("GatherMean", workload.Sequences(1, 128, 64)), 2, goPeer},
		{caseOf("EMA", workload.OneSeries), 5, goPeer},
		{caseOf("SMA", workload.OneSeries), 2, plainLoop},
		{caseOf("WMA", workload.OneSeries), 2, plainLoop},
		{caseOf("AdamStep", workload.Flat(1<<20)), 1.1, torch},
		{caseOf("Attention.Pool", workload.Sequences(8, 128, 384)), 1.5, torch},
	}
}

// otherRows are the remaining kernels, in cache. They must beat the Go peer.
func otherRows() (rows []row) {
	add := func(names string, shapes ...workload.Shape) {
		for name := range strings.FieldsSeq(names) {
			for _, shape := range shapes {
				rows = append(rows, row{caseOf(name, shape), 1, goPeer})
			}
		}
	}
	add("Sum Mean Max Min WeightedMean PositionMean InverseVarianceMean", workload.Tokens, workload.LongRows)
	for _, p := range []float64{-1, 0, 0.5} {
		rows = append(rows, row{powerMeanOf(workload.LongRows, p), 1, goPeer})
	}
	add("WeightedPowerMean GeM LehmerMean SoftArgmax Softmax", workload.LongRows)
	add("First Last Attention.Scores InverseVariancePool MinErrorPool", workload.Tokens)
	crowded := caseOf("MinErrorPool", workload.Tokens)
	crowded.Centred = true // no singular value stands out
	rows = append(rows, row{crowded, 1, goPeer})
	add("MeanOf Normalize", workload.Sequences(1, 128, 384))
	add("EMAUpdateCompensated Debias MeanUpdate", workload.Flat(1<<16))
	add("Shadow.Update", workload.Rows(2000, 256))
	add("CumulativeMean", workload.OneSeries)
	add("Holt.Smooth HoltWinters.Smooth", workload.ManySeries)
	return rows
}

type contenders []*workload.Contender

// fastest is nil if there are none.
func (all contenders) fastest() *workload.Contender {
	if len(all) == 0 {
		return nil
	}
	return slices.MinFunc(all, func(a, b *workload.Contender) int { return cmp.Compare(a.Nanoseconds, b.Nanoseconds) })
}

// outcome is a measured row.
type outcome struct {
	row
	ours, inGo, inPython contenders
	plain, limit         *workload.Contender
}

func (s *session) measure(r row, withPython bool) (outcome, error) {
	job := workload.NewJob(r.Case)
	o := outcome{row: r, plain: job.Plain(), limit: job.Limit()}
	for _, path := range s.paths {
		o.ours = append(o.ours, job.OnPath(path, 1))
	}
	o.inGo = contenders{o.plain}
	for _, rival := range rivals[r.Kernel.Name] {
		if c := job.Enter(rival.name, rival.bind); c != nil {
			o.inGo = append(o.inGo, c)
		}
	}
	if withPython && s.python != nil {
		var err error
		if o.inPython, err = s.python.enter(job); err != nil {
			return o, err
		}
	}
	s.race(slices.Concat(o.ours, o.inGo, o.inPython, contenders{o.limit})...)
	return o, nil
}

// baseline is the contender that the target refers to, or nil if it did not run.
func (o outcome) baseline() *workload.Contender {
	switch o.over {
	case plainLoop:
		return o.plain
	case torch:
		return slices.DeleteFunc(slices.Clone(o.inPython), func(c *workload.Contender) bool { return !strings.HasPrefix(c.Name, "torch") }).fastest()
	}
	return o.inGo.fastest()
}

// misses lists what the row fails to reach.
func (o outcome) misses() (misses []string) {
	for i, c := range o.ours {
		target := o.target
		if c.Name == "avx2" {
			target *= avx2Share
		}
		if b := o.baseline(); b != nil && b.Nanoseconds < target*c.Nanoseconds {
			misses = append(misses, c.Name+" under target")
		} else if o.inGo.fastest().Nanoseconds < c.Nanoseconds {
			misses = append(misses, c.Name+" behind Go")
		}
		if python := o.inPython.fastest(); i == 0 && python != nil && python.Nanoseconds < c.Nanoseconds {
			misses = append(misses, "behind Python")
		}
	}
	return misses
}

// speedUps gives each path's speed-up over other.
func (o outcome) speedUps(other *workload.Contender) string {
	if other == nil {
		return ""
	}
	var ratios []string
	for _, c := range o.ours {
		ratios = append(ratios, report.Ratio(other.Nanoseconds/c.Nanoseconds))
	}
	return strings.Join(ratios, ", ")
}

// rows measures and prints those that are chosen.
func (s *session) rows(rows []row, withPython bool) ([]outcome, error) {
	var outcomes []outcome
	table := report.NewTable(s.out, "workload", "ns/elem", "Go peer", "over Go", "Python", "over Python", "target", "errors", "misses")
	for _, r := range rows {
		if !s.chosen(r.String()) {
			continue
		}
		o, err := s.measure(r, withPython)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, o)
		best, inGo, inPython := o.ours[0], o.inGo.fastest(), o.inPython.fastest()
		target, errors, python := fmt.Sprintf("%g×", r.target), report.Error(best)+", "+report.Error(inGo), ""
		if r.over != goPeer {
			target += fmt.Sprintf(" %s: %s", r.over, cmp.Or(o.speedUps(o.baseline()), "not run"))
		}
		if inPython != nil {
			python = inPython.Name
			errors += ", " + report.Error(inPython)
		}
		table.Row(r.String(), report.Figure(best.PerElement()), inGo.Name, o.speedUps(inGo),
			python, o.speedUps(inPython), target, errors, strings.Join(o.misses(), ", "))
	}
	if outcomes == nil {
		return nil, nil
	}
	fmt.Fprintf(s.out, "Speed-ups are of %s. The time is of %s; the errors are its own, the Go peer's and Python's.\n\n", strings.Join(s.paths, ", "), s.paths[0])
	return outcomes, table.Flush()
}
