package main

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/wavg/wavg/bench/internal/report"
	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

// condition compares the time for each element of a case with that of a reference.
type condition struct {
	group string
	workload.Case
	threads   int
	reference reference
}

// reference enters what the job is compared with on a path.
type reference func(job *workload.Job, path string) *workload.Contender

func plain(job *workload.Job, _ string) *workload.Contender        { return job.Plain() }
func limit(job *workload.Job, _ string) *workload.Contender        { return job.Limit() }
func oneThread(job *workload.Job, path string) *workload.Contender { return job.OnPath(path, 1) }

func kernelOn(c workload.Case) reference {
	return func(_ *workload.Job, path string) *workload.Contender { return workload.NewJob(c).OnPath(path, 1) }
}

func conditions() (all []condition) {
	for _, n := range []int{1 << 20, 1 << 25} {
		all = append(all, condition{"stream", caseOf("EMAUpdate", workload.Flat(n)), 1, limit})
	}

	for _, k := range workload.Kernels {
		shape := workload.Flat(64)
		switch k.Name {
		case "InverseVariancePool", "MinErrorPool", "Attention.Scores", "Attention.Pool", "MeanOf", "GatherMean":
			shape = workload.Sequences(1, 4, 16)
		case "Normalize", "NormalizeBackward":
			shape = workload.Sequences(1, 1, 64)
		}
		all = append(all, condition{"small", k.On(shape), 1, plain})
	}

	for _, c := range []workload.Case{
		caseOf("PowerMean", workload.Rows(1<<15, 1024)),
		caseOf("PowerMean", workload.Flat(1<<25)),
		caseOf("SoftmaxMean", workload.Rows(1<<19, 49)),
		caseOf("Attention.Pool", workload.Sequences(64, 128, 384)),
		caseOf("Attention.Pool", workload.Sequences(1, 8192, 384)),
		caseOf("AdamStepBatch", workload.Model),
	} {
		all = append(all, condition{"cores", c, 2, oneThread})
	}
	for n := 1 << 17; n <= 1<<23; n *= 2 {
		for _, c := range []workload.Case{
			caseOf("EMAUpdate", workload.Flat(n)),
			caseOf("Mean", workload.Sequences(n>>15, 128, 256)),
			caseOf("PowerMean", workload.Rows(n>>10, 1024)),
		} {
			all = append(all, condition{"threads", c, 2, oneThread})
		}
	}

	batch, sentences := workload.Sequences(32, 128, 384), workload.Sequences(32, 32, 384)
	over := func(group string, c, other workload.Case) { all = append(all, condition{group, c, 1, kernelOn(other)}) }
	for _, name := range []string{"Mean", "SoftmaxPool", "Max", "GeM", "SoftmaxMean", "MeanStdDev", "EMA"} {
		over("float32", storedAs(caseOf(name, batch), workload.Float16), caseOf(name, batch))
	}
	over("float32", storedAs(caseOf("Mean", batch), workload.BFloat16), caseOf("Mean", batch))
	over("padded", masked(caseOf("Mean", sentences), workload.Packed), masked(caseOf("Mean", sentences), workload.Padded))
	over("Mean", caseOf("MeanStdDev", workload.Utterances), caseOf("Mean", workload.Utterances))
	over("MeanVariance", caseOf("MeanAccumulator.Add", workload.Sequences(1, 128, 384)), caseOf("MeanVariance", workload.Sequences(1, 128, 384)))
	over("SoftmaxMean", caseOf("LogSumExp", workload.LongRows), caseOf("SoftmaxMean", workload.LongRows))

	for _, name := range []string{"SoftmaxMean", "PowerMean", "EMA", "SMA"} {
		all = append(all, condition{"tenfold", caseOf(name, workload.Flat(80000)), 1, kernelOn(caseOf(name, workload.Flat(8000)))})
	}
	return all
}

const conditionsLegend = `Times are multiples of a reference, for each element. stream: a bare loop over the same bytes. small: the plain loop.
cores, threads: two threads against one. tenfold: a tenth of the input. float32, padded: the same batch stored that way.
A kernel: that one on the same input.`

func (s *session) conditions() error {
	table := report.NewTable(s.out, append([]string{"condition", "workload"}, s.paths...)...)
	measured := false
	for _, c := range conditions() {
		if c.threads > runtime.NumCPU() || !s.chosen(c.group+" "+c.String()) {
			continue
		}
		runtime.GOMAXPROCS(c.threads)
		job := workload.NewJob(c.Case)
		cells := []string{c.group, c.String()}
		for _, path := range s.paths {
			ours, other := job.OnPath(path, c.threads), c.reference(job, path)
			if other == nil {
				cells = append(cells, "")
				continue
			}
			s.race(ours, other)
			cells = append(cells, report.Ratio(ours.PerElement()/other.PerElement()))
		}
		table.Row(cells...)
		measured = true
	}
	runtime.GOMAXPROCS(1)
	if !measured {
		return nil
	}
	fmt.Fprintf(s.out, "%s\n\n", conditionsLegend)
	return table.Flush()
}

// scratch lists the kernels that allocate in steady state, on few items or on many.
func (s *session) scratch() error {
	if !s.chosen("scratch") {
		return nil
	}
	if err := kernels.SetPath(s.paths[0]); err != nil {
		return err
	}
	kernels.SetThreads(1)
	var allocating []string
	for _, k := range workload.Kernels {
		for _, count := range []int{1, 100} {
			for _, dim := range []int{1, 24} {
				if shape := workload.Sequences(count, 50, dim); k.Fits(shape) {
					job := workload.NewJob(masked(k.On(shape), workload.Holes).Canonical())
					if testing.AllocsPerRun(10, k.Call(job.Input)) > 0 {
						allocating = append(allocating, job.Case.String())
					}
				}
			}
		}
	}
	_, err := fmt.Fprintf(s.out, "Calls that allocate, on 1 item or on 100: %d %q\n\n", len(allocating), allocating)
	return err
}
