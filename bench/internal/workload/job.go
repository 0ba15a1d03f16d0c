package workload

import (
	"math"
	"time"

	"github.com/wavg/wavg/bench/internal/timing"
	"github.com/wavg/wavg/kernels"
)

// Tolerance is the Error past which a kernel's result is wrong.
// It catches a broken path; the tests in fuzz/ hold each kernel to its own bound.
func (c Case) Tolerance() float64 {
	if c.Type == Float64 && !c.Kernel.is(searching) {
		return 1e-11
	}
	return 1e-5
}

// Job is a case with its data, in either precision. Each method enters a contender, or returns nil if there is none.
type Job interface {
	// OnPath is the kernel itself, on one of kernels.Paths.
	OnPath(path string, threads int) *Contender
	// Plain is the loop that a user would write.
	Plain() *Contender
	// Limit is a bare loop on one core: "FMA" does only the multiply-adds of matrix products, and "stream" only moves the bytes.
	Limit() *Contender
}

// NewJob allocates the case's data, and computes the result that contenders are checked against.
func NewJob(c Case) Job {
	if c.Type == Float64 {
		return NewJobIn[float64](c)
	}
	return NewJobIn[float32](c)
}

// NewUncheckedJob saves the time of computing the result. The Error of its contenders is NaN.
func NewUncheckedJob(c Case) Job {
	if c.Type == Float64 {
		return &JobIn[float64]{Data: newView[float64](c)}
	}
	return &JobIn[float32]{Data: newView[float32](c)}
}

// JobIn is a Job whose precision is known.
type JobIn[F Float] struct {
	*Data[F]
	FullWindowsOnly bool // Error leaves out the steps before the first full window, for which other libraries give nothing

	want []float64 // the result of package generic in float64
}

// NewJobIn is NewJob for a case of precision F.
func NewJobIn[F Float](c Case) *JobIn[F] {
	reference := newData[float64](c)
	c.Kernel.reference(reference)
	want := reference.Out // so that the rest can be freed
	return &JobIn[F]{Data: newView[F](c), want: want}
}

// Memory is about the most bytes that the case's job and contenders hold at once.
func (c Case) Memory() float64 {
	const eachPosition, eachItem = 2 * (8 + 4), 256 // masks and ids, twice; an Item
	k, positions := c.Kernel, float64(c.Count*c.Len)
	values := positions*float64(c.width())*float64(max(1, k.Traffic.Read)) + float64(c.TableRows)*float64(c.width()) + 8*float64(c.Offset)
	if k.is(withQueries) { // counted in float64, since a product with Heads may not fit an int
		values += float64(c.Heads) * (float64(c.Count+1)*float64(c.Dim) + float64(c.Len))
	} else {
		values += float64(c.outputs()) * float64(max(1, k.Traffic.Written, k.Traffic.Updated))
	}
	if k.is(weighted) {
		values += positions
	}
	if k.is(withTable) {
		values += float64(c.Dim) * tableRows
	} else if k.is(withLayer) {
		values += float64(c.Dim) * Hidden
	}
	if !c.Type.isFloat() {
		values *= 2
	}
	bytes := float64(8+max(4, c.Type.Size()))*values + eachItem*float64(c.Count) // the reference has a float64 for each value
	if c.Mask != Unmasked || c.TableRows > 0 {
		bytes += eachPosition * positions
	}
	return bytes
}

// Error is the largest error in got, over the largest finite magnitude of the right result.
// An error below the smallest normal number does not count, and an unexpected NaN or infinity makes it +Inf.
func (j *JobIn[F]) Error(got []F) float64 {
	if j.want == nil {
		return math.NaN()
	} else if len(got) != len(j.want) {
		return math.Inf(1)
	}
	smallest := 0x1p-126
	if j.Type == Float64 {
		smallest = 0x1p-1022
	}
	worst, scale := 0.0, smallest
	for i, want := range j.want {
		if j.FullWindowsOnly && i/j.Dim%j.Len < j.Window-1 {
			continue
		}
		if rounded := j.round(want); math.IsInf(rounded, 0) {
			want = rounded
		} else if !math.IsNaN(want) {
			scale = max(scale, math.Abs(want))
		}
		if g := float64(got[i]); g != want && !(math.IsNaN(g) && math.IsNaN(want)) {
			worst = max(worst, math.Abs(g-want)-smallest)
		}
	}
	if math.IsNaN(worst) {
		return math.Inf(1)
	}
	return worst / scale
}

// Contender is one way to do a job.
type Contender struct {
	Case    Case
	Name    string // a path, "plain", a limit or a peer
	Threads int
	Error   float64
	Timer   timing.Timer
	timing.Result
}

// PerElement is the measured time for one element, in nanoseconds.
func (c *Contender) PerElement() float64 { return c.Nanoseconds / float64(c.Case.Elements()) }

// Enter checks a contender's result and makes it ready to be timed. It returns nil if bind declines the case.
func (j *JobIn[F]) Enter(name string, bind Binder[F]) *Contender {
	return j.enter(name, 1, bind, j.Reset)
}

// Plain implements [Job].
func (j *JobIn[F]) Plain() *Contender {
	if j.Kernel.is(tempered) && (j.Temperature == 0 || math.IsInf(j.Temperature, 1)) {
		return nil // the plain loops divide by the temperature
	}
	return j.Enter("plain", either[Binder[F]](j.Kernel.Plain, j.Kernel.plain64))
}

// OnPath implements [Job].
func (j *JobIn[F]) OnPath(path string, threads int) *Contender {
	return j.enter(path, threads, either[Binder[F]](j.Kernel.Call, j.Kernel.call64), func() {
		setPath(path)
		kernels.SetThreads(threads)
		j.Reset()
	})
}

func (j *JobIn[F]) enter(name string, threads int, bind Binder[F], prepare func()) *Contender {
	for i := range j.Out {
		j.Out[i] = F(math.NaN()) // so that nobody passes on another's result
	}
	prepare()
	run := bind(j.Data)
	if run == nil {
		return nil
	}
	run()
	return &Contender{Case: j.Case, Name: name, Threads: threads, Error: j.Error(j.Out), Timer: timing.Of(prepare, run)}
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
