package workload

import (
	"math"
	"time"

	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/kernels"
)

// Tolerance is the Error past which a result of package kernels is wrong.
// It catches a broken path; the tests in fuzz/ hold each kernel to its own bound.
const Tolerance = 1e-5

// Job is a case with its data, and the result of package generic in float64.
type Job struct {
	*Input
	want []float64
}

// NewJob allocates the case's data and computes its result.
func NewJob(c Case) *Job {
	wide := newData[float64](c)
	c.Kernel.reference(wide)
	want := wide.Out // so that the rest can be freed
	return &Job{NewInput(c), want}
}

// Memory is about the most bytes that the case's job and contenders hold at once.
func (c Case) Memory() float64 {
	const eachValue, eachPosition, eachItem = 8 + 4, 2 * (8 + 4), 256 // in float64 and in float32; masks and ids; an Item
	k, elements := c.Kernel, float64(c.Elements())
	values := elements*float64(max(1, k.Traffic.Read)) + float64(k.outputs(c.Shape))*float64(max(1, k.Traffic.Updated))
	values += float64(c.TableRows)*float64(c.Dim) + 8*float64(c.Offset)
	if k.is(weighted) {
		values += elements / float64(c.Dim)
	}
	if k.is(withTable) {
		values += float64(c.Dim) * tableRows
	} else if k.is(withLayer) {
		values += float64(c.Dim) * Hidden
	}
	if c.Type != Float32 {
		values *= 2
	}
	bytes := eachValue*values + eachItem*float64(c.Count)
	if c.Mask != Unmasked || c.TableRows > 0 {
		bytes += eachPosition * elements / float64(c.Dim)
	}
	return bytes
}

// NewInput allocates the case's data.
func NewInput(c Case) *Input {
	d := newData[float32](c)
	makeView(d)
	return d
}

// Error is the largest error in got, over the largest finite magnitude of the right result.
// An unexpected NaN or infinity makes it +Inf.
func (j *Job) Error(got []float32) float64 {
	if len(got) != len(j.want) {
		return math.Inf(1)
	}
	worst, scale := 0.0, 0x1p-126
	for i, want := range j.want {
		if size := math.Abs(want); size <= math.MaxFloat32 {
			scale = max(scale, size)
		}
		if g := float64(got[i]); g != want && !(math.IsNaN(g) && math.IsNaN(want)) {
			worst = max(worst, math.Abs(g-want))
		}
	}
	if math.IsNaN(worst) {
		return math.Inf(1)
	}
	return worst / scale
}

// Contender is one way to do a job.
type Contender struct {
	Job     *Job
	Name    string // a path, "plain", or a peer
	Threads int
	Error   float64
	Timer   timing.Timer
	timing.Result
}

// PerElement is the measured time for one element, in nanoseconds.
func (c *Contender) PerElement() float64 { return c.Nanoseconds / float64(c.Job.Elements()) }

// Enter checks a contender's result and makes it ready to be timed. It returns nil if bind declines the case.
func (j *Job) Enter(name string, bind Binder) *Contender { return j.enter(name, 1, bind, j.Reset) }

// Plain enters the kernel's plain loop.
func (j *Job) Plain() *Contender {
	if j.Kernel.is(tempered) && j.Temperature != 1 {
		return nil // the plain loops have no temperature
	}
	return j.Enter("plain", j.Kernel.Plain)
}

// OnPath enters the kernel itself, on one of kernels.Paths.
func (j *Job) OnPath(path string, threads int) *Contender {
	return j.enter(path, threads, j.Kernel.Call, func() {
		if err := kernels.SetPath(path); err != nil {
			panic(err)
		}
		kernels.SetThreads(threads)
		j.Reset()
	})
}

func (j *Job) enter(name string, threads int, bind Binder, prepare func()) *Contender {
	for i := range j.Out {
		j.Out[i] = float32(math.NaN()) // so that nobody passes on another's result
	}
	prepare()
	run := bind(j.Input)
	if run == nil {
		return nil
	}
	run()
	return &Contender{Job: j, Name: name, Threads: threads, Error: j.Error(j.Out), Timer: timing.Of(prepare, run)}
}

// Race times the contenders in turn, for about the given time each, and returns those that are not nil.
func Race(each time.Duration, contenders ...*Contender) []*Contender {
	var (
		present []*Contender
		timers  []timing.Timer
	)
	for _, c := range contenders {
		if c != nil {
			present, timers = append(present, c), append(timers, c.Timer)
		}
	}
	for i, result := range timing.Interleave(each, timers) {
		present[i].Result = result
	}
	return present
}
