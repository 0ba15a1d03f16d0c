package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

func TestEveryClassIsListed(t *testing.T) {
	ema, err := workload.Find("EMA")
	if err != nil {
		t.Fatal(err)
	}
	opts := options{
		kernels: []*workload.Kernel{ema}, paths: kernels.Paths()[:1], powers: []float64{1}, temperatures: []float64{1}, top: 1,
		filter: regexp.MustCompile(`1x64x384: (values all zero|values huge|mask of ones|mask holes)|1x8192x2$|4096x1x1$|16x8x256$`),
	}
	var out strings.Builder
	if err := run(opts, &out); err != nil {
		t.Fatal(err)
	}
	for _, c := range classes {
		if !regexp.MustCompile(`\| ` + c.name + ` +\| \d of \d +\| EMA .* \| [\d.]+× +\| [\d.]+× `).MatchString(out.String()) {
			t.Errorf("no row for %s in\n%s", c.name, &out)
		}
	}
}

func TestTrialsSkipShapesThatAKernelRefuses(t *testing.T) {
	for _, k := range batchKernels() {
		if k.Fits(workload.Flat(elements)) {
			continue
		}
		for _, trial := range trials(settings(k, options{powers: []float64{1}, temperatures: []float64{1}})[0]) {
			if strings.Contains(trial.input, workload.Flat(elements).String()) {
				t.Errorf("%s is tried, though the kernel refuses that shape", trial.input)
			}
		}
	}
}

func TestEveryKernelRunsATrialOfEachClass(t *testing.T) {
	for _, k := range batchKernels() {
		tried := map[*class]bool{}
		for _, trial := range trials(settings(k, options{powers: []float64{1}, temperatures: []float64{1}})[0]) {
			if !tried[trial.class] {
				tried[trial.class] = true
				if trial.time(1, time.Second); math.IsNaN(trial.ratio) && trial.nanoseconds > 0 {
					t.Errorf("%s has no ratio", trial.input)
				}
			}
		}
		if len(tried) == 0 {
			t.Errorf("%s has no trial", k.Name)
		}
	}
}

func TestSummaryCountsEachKernelOnce(t *testing.T) {
	ranked := func(ratios ...float64) ranking {
		r := ranking{}
		for _, ratio := range ratios {
			r[holes] = append(r[holes], &trial{class: holes, input: fmt.Sprint("at ", ratio), ratio: ratio})
		}
		return r
	}
	var out strings.Builder
	if err := summarise(&out, "avx2", []ranking{ranked(2, 1), ranked(9, 5, 1), ranked(3)}); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`\| holes +\| 2 of 6 +\| 3.00× +\| at 9 +\| 9.00× +\| 4× `).MatchString(out.String()) {
		t.Errorf("the summary is\n%s", &out)
	}
}
