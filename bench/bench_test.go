package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

func parse(t *testing.T, args string) *options {
	t.Helper()
	opts, err := parseOptions(strings.Fields(args), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return opts
}

func TestPlainLoopsAndPathsComputeTheSame(t *testing.T) {
	plain := parse(t, "-shape 3x37,2x21x5,1 -p 0,2.5,3 -window 4,50 -mask none,padded,lengths,holes -offset 1")
	views := parse(t, "-shape 3x37,2x21x5 -mask none,lengths,packed -type float32,float16,bfloat16,int8,float64 -table 0,9 -stride 0,7 -offset 1")
	masks := parse(t, "-shape 3x37,2x21x6 -mask gaps,sparse,bools,bitmap,notnan -type float32,float64 -temperature 0.5 -heads 3")
	blocks := parse(t, "-shape 2x21x6 -type int8 -block 2 -stride 0,8 -mask none,packed")
	for _, c := range slices.Concat(plain.cases, views.cases, masks.cases, blocks.cases) {
		job := workload.NewJob(c)
		for _, contender := range []*workload.Contender{job.Plain(), job.OnPath(kernels.Paths()[0], 1)} {
			if contender != nil && !(contender.Error <= c.Tolerance()) {
				t.Errorf("%s by %s is off by %.2g", c, contender.Name, contender.Error)
			}
		}
	}
}

func TestOddValuesRaiseNoFalseAlarm(t *testing.T) {
	for _, c := range parse(t, "-kernel Mean,MeanVariance,PowerMean,LogSumExp,SMA -shape 3x40,2x30x5 -type float32,float64").cases {
		for _, c.Values = range workload.Contents {
			if got := workload.NewJob(c).OnPath(kernels.Paths()[0], 1).Error; !(got <= c.Tolerance()) {
				t.Errorf("%s is off by %.2g", c, got)
			}
		}
	}
}

func TestAWrongResultFailsTheRun(t *testing.T) {
	for name, spoil := range map[string]float32{"small error": 1.0001, "NaN": float32(math.NaN())} {
		opts := parse(t, "-kernel Mean -shape 4x9 -path generic -time 1ms")
		broken := *opts.cases[0].Kernel
		broken.Call = func(d *workload.Input) func() {
			return func() { kernels.Mean(d.Out, d.Batch)[2] *= spoil }
		}
		opts.cases[0].Kernel = &broken
		if err := run(opts, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "wrong result: Mean 4x9x1 on generic") {
			t.Errorf("%s: got error %v", name, err)
		}
	}
}

func TestFloat64ErrorsAreSeenBelowFloat32sPrecision(t *testing.T) {
	job := workload.NewJobIn[float64](parse(t, "-kernel Mean -shape 4x9 -type float64").cases[0])
	rounded := job.Enter("rounded", func(d *workload.Data[float64]) func() {
		return func() {
			x := make([]float64, len(d.X))
			for i, v := range d.X {
				x[i] = float64(float32(v))
			}
			f64.Mean(d.Out, f64.Rows(x, d.Len))
		}
	})
	if !(job.Tolerance() < rounded.Error && rounded.Error < 1e-6) {
		t.Errorf("a mean of values rounded to float32 has the error %g, and %g is tolerated", rounded.Error, job.Tolerance())
	}
}

func TestNoFlagsGiveOneScreen(t *testing.T) {
	opts := parse(t, "")
	if total := opts.each * time.Duration(len(opts.cases)*(len(opts.paths)+2)); !opts.summary || total < 20*time.Second || total > 30*time.Second {
		t.Errorf("summary is %t, and the turns take %v", opts.summary, total)
	}
	opts.each, opts.cases = time.Millisecond, opts.cases[:1]
	var out strings.Builder
	if err := run(opts, &out, &out); err != nil {
		t.Fatal(err)
	}
	if lines := strings.Count(out.String(), "\n") + len(commonJobs) - 1; lines > 36 || !strings.Contains(out.String(), "Every result is right") {
		t.Errorf("all the jobs would take %d lines, and one gives\n%s", lines, &out)
	}
	for _, c := range commonJobs {
		if err := c.Check(); err != nil {
			t.Error(err)
		}
	}
	for _, args := range []string{"-all", "-format go", "-path generic -time 1ms"} {
		if opts := parse(t, args); opts.summary || len(opts.cases) < len(workload.Kernels) {
			t.Errorf("%s gives %d cases", args, len(opts.cases))
		}
	}
}

func TestBenchmarkFormatStaysAsItIs(t *testing.T) {
	var out strings.Builder
	opts := parse(t, "-kernel gem -shape 2x8x3 -p 3 -mask holes -zeros 0.5 -offset 1 -path generic -threads 2 -time 1ms -count 2 -format go")
	if err := run(opts, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	line := regexp.MustCompile(`(?m)^BenchmarkGeM/shape=2x8x3/p=3/mask=holes/zeros=0.5/offset=1/threads=2/path=generic\t\d+\t[\d.]+ ns/op\t\S+ ns/elem\t\S+ error$`)
	if got := len(line.FindAllString(out.String(), -1)); got != 2 {
		t.Errorf("%d lines match, want 2, in\n%s", got, &out)
	}
}

func TestBadOptionsAreExplained(t *testing.T) {
	for args, want := range map[string]string{
		"-kernel Median":     "the kernels are Sum, Mean,",
		"-path sse":          "paths are " + kernels.Paths()[0],
		"-mask left":         "none, ones, padded, lengths, holes",
		"-format csv":        "table, go",
		"-shape 4x0":         "CountxLenxDim",
		"-shape 1x2x3x4":     "CountxLenxDim",
		"-shape 99999x99999": "more than",
		"-kernel Mean -shape 1000x1000x1000 -memory 4":  "Mean 1000x1000x1000 needs about 11.2 GiB",
		"-kernel Mean,InverseVariancePool -shape 64":    "InverseVariancePool needs",
		"-kernel GeMBackward -p 0":                      "finite and not 0",
		"-kernel SoftmaxPoolBackward -temperature 0":    "finite and above 0",
		"-kernel Holt.Fit -shape 100x100x2":             "at most 4096 values",
		"-time -1s":                                     "above 0",
		"-type half":                                    "float32, float16, bfloat16, int8, float64",
		"-kernel Normalize -type float64":               "not in kernels/f64",
		"-kernel Mean -shape 1x4x8 -stride 7":           "does not hold",
		"-kernel Mean -shape 1x4x8 -type int8 -block 3": "do not divide",
		"-kernel Mean -type int8 -values huge":          "float32 or float64",
		"-kernel QueryPool -heads 2000000000":           "needs about",
		"-p NaN":                                        "want a number",
		"-window 0":                                     "from 1",
		"Mean":                                          "-kernel",
		"-kernel InverseVariancePool -shape 9":          "Dim of 2 or more",
	} {
		var stderr strings.Builder
		_, err := parseOptions(strings.Fields(args), &stderr)
		if first, _, _ := strings.Cut(stderr.String(), "\n"); err == nil || !strings.Contains(first, want) {
			t.Errorf("%s: got %q, want %q", args, first, want)
		}
	}
}

func TestListsMayHaveSpaces(t *testing.T) {
	opts, err := parseOptions([]string{"-kernel", "Mean, Sum", "-shape", "8"}, io.Discard)
	if err != nil || fmt.Sprint(opts.cases) != "[Mean 1x8x1 Sum 1x8x1]" {
		t.Errorf("got %v, error %v", opts, err)
	}
}

func TestASkippedKernelIsNamed(t *testing.T) {
	var stderr strings.Builder
	if _, err := parseOptions([]string{"-shape", "64"}, &stderr); err != nil || !strings.Contains(stderr.String(), "skipped: InverseVariancePool") {
		t.Errorf("got %q, error %v", &stderr, err)
	}
}

// fullDisk takes the description of the machine, and no result.
type fullDisk struct{}

func (fullDisk) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte("Mean")) {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestOutputThatCannotBeWrittenFailsTheRun(t *testing.T) {
	for _, format := range []string{"go", "table"} {
		if err := run(parse(t, "-kernel Mean -shape 8 -path generic -time 1ms -format "+format), fullDisk{}, io.Discard); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("-format %s: got error %v", format, err)
		}
	}
}
