package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
)

type contenders []*workload.Contender

// fastest is nil if there are none.
func (all contenders) fastest() *workload.Contender {
	if len(all) == 0 {
		return nil
	}
	return slices.MinFunc(all, func(a, b *workload.Contender) int { return cmp.Compare(a.Nanoseconds, b.Nanoseconds) })
}

// torch keeps those that use torch alone.
func (all contenders) torch() contenders {
	return slices.DeleteFunc(slices.Clone(all), func(c *workload.Contender) bool {
		return !strings.HasPrefix(c.Name+" ", "torch ")
	})
}

// outcome is a measured case.
type outcome struct {
	workload.Case
	ours, inGo, inPython contenders
	plain, limit         *workload.Contender
}

// goPeer is the fastest of the Go libraries and the plain loop, or nil if none ran.
func (o outcome) goPeer() *workload.Contender {
	if o.plain == nil {
		return o.inGo.fastest()
	}
	return append(contenders{o.plain}, o.inGo...).fastest()
}

func (s *session) measure(c workload.Case, withPython bool) (outcome, error) {
	job := workload.NewJob(c)
	o := outcome{Case: c, plain: job.Plain(), limit: job.Limit()}
	for _, path := range s.paths {
		o.ours = append(o.ours, job.OnPath(path, 1))
	}
	for _, rival := range rivals[c.Kernel.Name] {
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
	all := slices.Concat(o.ours, o.inGo, o.inPython, contenders{o.plain, o.limit})
	s.race(all...)

	// Only the figures are kept: the data of a few rows would fill the memory.
	for _, contender := range all {
		if contender != nil {
			contender.Timer = nil
		}
	}
	*job = workload.Job{Input: &workload.Input{Case: c}}
	return o, nil
}

// eachPath gives a figure for each of our paths, made of its speed-up over other. It is empty if other did not run.
func (o outcome) eachPath(other *workload.Contender, format func(speedUp float64) string) string {
	if other == nil {
		return ""
	}
	var figures []string
	for _, c := range o.ours {
		figures = append(figures, format(other.Nanoseconds/c.Nanoseconds))
	}
	return strings.Join(figures, ", ")
}

var headings = []string{"workload", "ns/elem", "of limit", "over plain", "over Go", "over torch", "over other Python", "fastest peers", "errors"}

func (o outcome) cells() []string {
	torch := o.inPython.torch()
	others := slices.DeleteFunc(slices.Clone(o.inPython), func(c *workload.Contender) bool { return slices.Contains(torch, c) })
	cells := []string{
		o.String(), report.Figure(o.ours[0].PerElement()),
		o.eachPath(o.limit, func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }), o.eachPath(o.plain, report.Ratio),
	}
	names, errors := []string{}, []string{report.Error(o.ours[0])}
	for _, group := range []contenders{o.inGo, torch, others} {
		peer := group.fastest()
		if cells = append(cells, o.eachPath(peer, report.Ratio)); peer != nil {
			names, errors = append(names, peer.Name), append(errors, report.Error(peer))
		}
	}
	return append(cells, strings.Join(names, "; "), strings.Join(errors, "; "))
}

// rows measures and prints the cases that are chosen.
func (s *session) rows(cases []workload.Case) (outcomes []outcome, err error) {
	table := report.NewTable(s.out, headings...)
	for _, c := range cases {
		if !s.chosen(c.String()) {
			continue
		}
		o, err := s.measure(c, true)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, o)
		table.Row(o.cells()...)
	}
	if outcomes == nil {
		return nil, nil
	}
	fmt.Fprintf(s.out, "The time is of %s, and the other figures of %s. The errors are ours, then those of the fastest peers.\n\n",
		s.paths[0], strings.Join(s.paths, ", "))
	return outcomes, table.Flush()
}
