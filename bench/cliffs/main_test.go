package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

func TestEveryKernelHasInputsOfTheSizeAsked(t *testing.T) {
	const size = 16_000
	for _, k := range workload.Kernels {
		all := inputs(k, "type=float32", []int{size})
		if len(all) == 0 && !k.Searches() {
			t.Errorf("%s has no input", k.Name)
		}
		for _, c := range all {
			if c.Elements() < size || c.Elements() > size*5/4 {
				t.Errorf("%s has %d values", c, c.Elements())
			}
		}
	}
}

func TestBothPrecisionsRunAndFloodsAreListedApart(t *testing.T) {
	k, err := workload.Find("Max")
	if err != nil {
		t.Fatal(err)
	}
	opts := options{
		kernels: []*workload.Kernel{k}, sizes: []int{100}, threads: 1, top: 1, goal: 1e9, // which every input misses
		filter: regexp.MustCompile(`1x100x1 .*(mask=holes|manynan)`), skip: regexp.MustCompile("float16"),
	}
	var out strings.Builder
	if err := run(opts, kernels.Paths()[0], &out); err != nil {
		t.Fatal(err)
	}
	held, excused, _ := strings.Cut(out.String(), "2 of 2 inputs")
	if !strings.Contains(held, "mask=holes type=float64") || strings.Contains(held, "manynan") || !strings.Contains(excused, "2 of 2 floods") {
		t.Errorf("got\n%s", &out)
	}
}

func TestTheWorstAreListedFirst(t *testing.T) {
	at := func(name string, speedUp float64) *trial {
		return &trial{Case: workload.Cases(name)[0], speedUp: speedUp}
	}
	groups := []group{
		{at("Sum 1", 0.5), at("Sum 2", 0.6), at("Sum 3", 0.7), at("Sum 4", 3)},
		{at("Max 1", 0.2), at("Max 2", 1.1)},
	}
	var out strings.Builder
	if err := list(&out, "inputs", groups, options{top: 2, goal: 1}); err != nil {
		t.Fatal(err)
	}
	want := `\| Max 1x1x1 .* 0.200× +\| 1 of 2 .*\n\| Sum 1x1x1 .* 3 of 4 .*\n\| Sum 1x2x1 .*\n\n4 of 6 inputs are below 1×`
	if !regexp.MustCompile(want).MatchString(out.String()) {
		t.Errorf("got\n%s", &out)
	}
}
