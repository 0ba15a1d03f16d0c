package kernels

import (
	"github.com/wavg/wavg"
	"github.com/wavg/wavg/internal/check"
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/mask"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/series"
)

// forecaster is one call of HoltWinters or, with Period 0, of Holt. Its slices are theirs.
type forecaster struct {
	HoltWinters
	gap     []int
	predict bool
}

func (f *forecaster) run(dst []float32, b *Batch) {
	var c seriesCall
	if !c.start(isa.Current(), dst, b) {
		return
	}
	group := 1
	switch {
	case c.path.SIMD() && f.gainsAcrossRows(b):
		group = rowGroup
	case b.Dim == 1: // which package generic takes
		c.threads = parallel.Threads(len(dst), genericSeriesCost)
	}
	if c.splitsItems() {
		shared := *f
		c.splitItems(group, shared.items)
		return
	}
	f.items(&c)
}

func (f *forecaster) items(c *seriesCall) {
	switch {
	case c.path.SIMD() && (c.b.Dim > 1 || c.b.Len == 1 && mask.KeepsAll(c.b.Mask)):
		f.acrossChannels(c)
	case c.path.SIMD() && f.gainsAcrossRows(&c.b):
		f.acrossRows(c)
	default:
		f.inPlainGo(c.dst, &c.b, c.firstItem)
	}
}

// acrossChannels takes together the items that have a state and miss no step, and the others one by one.
func (f *forecaster) acrossChannels(c *seriesCall) {
	for item := 0; item < c.b.Count; {
		var s stretch
		n := 0
		if mask.KeepsAll(c.b.Mask) {
			n = f.started(c.firstItem+item, c.b.Count-item)
		}
		c.rows(&s, item, max(n, 1))
		if n == 0 {
			f.spanBySpan(&s, mask.ItemOf(c.b.Mask, item, c.b.Len))
			item++
			continue
		}
		if s.steps == 1 && f.Period == 0 { // then the items lie like channels, and so does their state
			s.rows, s.channels, s.item, s.channel = 1, s.rows*s.dim, 0, s.item*s.dim
		}
		f.advance(&s, 0, keptSteps)
		item += n
	}
}

// spanBySpan starts the one item of s, and takes it through its kept and its missing steps in turn.
func (f *forecaster) spanBySpan(s *stretch, keeps mask.Item) {
	dst, x, length := s.dst[:s.rowStride], s.x[:s.rowStride], s.steps
	for lo := f.start(s.item, dst, x, keeps); lo < length; lo += s.steps {
		hi, isKept := series.Span(&keeps, lo, length)
		s.dst, s.x, s.steps = dst[lo*s.dim:], x[lo*s.dim:], hi-lo
		if isKept {
			f.advance(s, lo, keptSteps)
		} else {
			f.advance(s, lo, missingSteps)
		}
	}
}

// inPlainGo hands b, whose items are the state's from lo on, to package generic.
func (f *forecaster) inPlainGo(dst []float32, b *Batch, lo int) {
	hi := lo + b.Count
	level, trend := f.Level[lo*b.Dim:hi*b.Dim], f.Trend[lo*b.Dim:hi*b.Dim]
	var pending, gap []int
	if len(f.Pending) > 0 {
		pending = f.Pending[lo:hi]
	}
	if len(f.gap) > 0 {
		gap = f.gap[lo:hi]
	}
	if f.Period == 0 {
		h := Holt{Alpha: f.Alpha, Beta: f.Beta, Level: level, Trend: trend, Pending: pending, Gap: gap}
		h.inPlainGo(dst, b, f.predict)
		return
	}
	h := f.HoltWinters
	h.Count, h.Level, h.Trend, h.Season, h.Pending = b.Count, level, trend, f.Season[lo*b.Dim*f.Period:hi*b.Dim*f.Period], pending
	h.inPlainGo(dst, b, f.predict)
}

// started counts the items, from first on and at most n, that have a state.
func (f *forecaster) started(first, n int) int {
	for i := first; i < min(first+n, len(f.Pending)); i++ {
		if f.Pending[i] > 0 {
			return i - first
		}
	}
	return n
}

// start takes an item through the steps that set its state, and returns how many those were.
func (f *forecaster) start(item int, dst, x []float32, keeps mask.Item) int {
	if f.Period > 0 {
		return series.StartHoltWinters((*check.HoltWinters)(&f.HoltWinters), item, dst, x, keeps, f.predict)
	}
	holt := check.Holt{Dim: f.Dim, Level: f.Level, Trend: f.Trend, Pending: f.Pending, Gap: f.gap}
	return series.StartHolt(&holt, item, dst, x, keeps, f.predict)
}

// forecast writes the steps to come, if there is a state and a SIMD path. It reports whether it did.
func (f *forecaster) forecast(dst []float32, steps, dim int) bool {
	path := isa.Current()
	if !path.SIMD() || len(dst) == 0 || len(f.Level) == 0 {
		return false
	}
	f.advance(&stretch{
		path: path, dst: dst, x: dst,
		rows: len(f.Level) / dim, steps: steps, channels: dim, rowStride: steps * dim, dim: dim,
		threads: parallel.Threads(len(dst), seriesCost),
	}, 0, futureSteps)
	return true
}

// stepKind says what the steps of a stretch are.
type stepKind int

const (
	keptSteps    stepKind = iota
	missingSteps          // the level moves on by the trend
	futureSteps           // nothing changes
)

// advance runs the loop for a stretch that starts after the given number of the call's steps.
func (f *forecaster) advance(s *stretch, after int, kind stepKind) {
	switch {
	case s.sharesChannels():
		shared := *f
		s.splitChannels(func(strip stretch) { shared.advance(&strip, after, kind) })
		return
	case s.channels > tileChannels:
		s.eachStrip(0, s.channels, func(strip stretch) { f.advance(&strip, after, kind) })
		return
	}
	var args loop.Holt
	args.Period, args.Multiplicative, args.Predict = f.Period, f.Multiplicative, f.predict
	args.Alpha, args.LevelKeep, args.TrendGain, args.Gamma, args.SeasonKeep = f.Alpha, 1-f.Alpha, f.Alpha*f.Beta, f.Gamma, 1-f.Gamma
	rows, steps := s.tileShape()
	for row := 0; row < s.rows; row += rows {
		first := (s.item + row) * s.dim
		args.Level, args.Trend = &f.Level[first+s.channel], &f.Trend[first+s.channel]
		for step := 0; step < s.steps; step += steps {
			s.tile(&args.Tile, row, rows, step, steps)
			if f.Period > 0 && (kind == keptSteps || f.predict) {
				args.Season, args.Phase = &f.Season[first*f.Period+s.channel], series.Turn(f.Phase, after+step, f.Period)
			}
			if kind == keptSteps {
				wavg.HoltSteps(s.path, &args)
				continue
			}
			args.Before, args.Advance = float64(step), kind == missingSteps && step+args.Steps == s.steps
			wavg.HoltCoast(s.path, &args)
		}
	}
}
