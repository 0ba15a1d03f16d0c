package series

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/portable"
	"github.com/wavg/wavg/internal/view"
)

// Every product here is converted before it is added. That forbids fusing, so the state has the same bits on every machine.

// Init replaces the state of h with an estimate of the one before b's first step.
// It reports whether some item has more kept steps than it takes to set its state.
func Init[F view.Float](h *HoltWinters, b *view.Batch[F]) (determined bool) {
	h.Count, h.Dim, h.Phase, h.AtStart, h.Smoothed = b.Count, b.Dim, 0, true, false
	if b.Count == 0 || b.Dim == 0 {
		h.Level, h.Trend, h.Season, h.Pending = nil, nil, nil, nil
		return false
	}
	h.reset()
	return estimate(new(Model).HoltWinters(h), b)
}

// initHolt is Init without a season: the state is that of the least-squares line.
func initHolt[F view.Float](h *Holt, b *view.Batch[F]) (determined bool) {
	h.Count, h.Dim, h.AtStart, h.Smoothed = b.Count, b.Dim, true, false
	h.reset()
	return estimate(new(Model).Holt(h), b)
}

// estimate sets the state of each item that has a kept step.
func estimate[F view.Float](m *Model, b *view.Batch[F]) (determined bool) {
	period := max(m.Period, 1)
	points, entries := make([]point, 0, commonLength(b)), make([]entry, period)
	for item := range b.Count {
		first, _ := b.Span(item)
		keeps := b.Keeps(item)
		if keeps.First() < 0 {
			continue
		}
		m.Pending[item] = 0
		for c := range b.Dim {
			points = points[:0]
			for lo, hi := keeps.NextKept(0); lo < hi; lo, hi = keeps.NextKept(hi) {
				for t := lo; t < hi; t++ {
					points = append(points, point{t % period, float64(t + 1), valueAt(b, first+t, c)})
				}
			}
			start := additiveStart
			if m.Multiplicative {
				start = multiplicativeStart
			}
			unit := bringInRange(points)
			level, trend := start(points, entries)
			m.Level[item*b.Dim+c], m.Trend[item*b.Dim+c] = level*unit, trend*unit
			if m.Multiplicative {
				unit = 1 // its terms are ratios
			}
			unknowns := 1 // the trend, and one for each entry that has points
			for i, e := range entries {
				if e.points == 0 {
					continue
				}
				if unknowns++; m.Period > 0 {
					m.Season[(item*period+i)*b.Dim+c] = e.term * unit
				}
			}
			determined = determined || len(points) > unknowns
		}
	}
	return determined
}

// A point is a kept step of one channel. Time counts from 1.
type point struct {
	entry       int
	time, value float64
}

// bringInRange divides values that are so large or small that their sums and products could leave float64's range
// by a power of two, which it returns.
func bringInRange(points []point) (unit float64) {
	largest := 0.0
	for _, p := range points {
		largest = max(largest, math.Abs(p.value))
	}
	if 0x1p-256 <= largest && largest <= 0x1p256 {
		return 1
	}
	unit = unitOf(largest)
	for i := range points {
		points[i].value /= unit
	}
	return unit
}

// An entry sums up the points that share an entry of the season.
type entry struct {
	points, time, value  float64 // their number, and their means
	variance, covariance float64 // of time, and of time and value, times their number
	term                 float64
}

func (e *entry) add(time, value float64) {
	e.points++
	later := time - e.time
	e.time += later / e.points
	e.value += (value - e.value) / e.points
	e.covariance += float64(later * (value - e.value))
	e.variance += float64(later * (time - e.time))
}

func sumUp(points []point, entries []entry) {
	view.Clear(entries)
	for _, p := range points {
		entries[p.entry].add(p.time, p.value)
	}
}

// commonSlope is that of parallel lines through the entries, by least squares.
func commonSlope(entries []entry) float64 {
	var covariance, variance float64
	for _, e := range entries {
		covariance, variance = covariance+e.covariance, variance+e.variance
	}
	if variance == 0 {
		return 0
	}
	return covariance / variance
}

// meanOver is the mean of f over the entries that have points.
func meanOver(entries []entry, f func(e *entry) float64) (mean float64) {
	n := 0.0
	for i := range entries {
		if entries[i].points > 0 {
			n++
			mean += (f(&entries[i]) - mean) / n
		}
	}
	return mean
}

// additiveStart fits a line plus a season, whose terms it leaves in entries.
func additiveStart(points []point, entries []entry) (level, trend float64) {
	sumUp(points, entries)
	trend = commonSlope(entries)
	level = meanOver(entries, func(e *entry) float64 { return e.value - float64(trend*e.time) })
	for i, e := range entries {
		entries[i].term = e.value - (level + float64(trend*e.time))
	}
	return level, trend
}

// A curve is the level over time, up to a factor.
type curve struct {
	intercept, slope float64
	exponential      bool // it is e to the line
}

func (c curve) at(time float64) float64 {
	line := c.intercept + float64(c.slope*time)
	if c.exponential {
		return portable.Exp(line)
	}
	return line
}

// fitCurve fits a curve times a season, whose terms it leaves in entries. It is exact for data of that form, whatever is missing.
func fitCurve(points []point, entries []entry, exponential bool) curve {
	c := curve{exponential: exponential}
	if exponential {
		view.Clear(entries)
		for _, p := range points {
			if p.value != 0 {
				entries[p.entry].add(p.time, portable.Log(math.Abs(p.value)))
			}
		}
		c.slope = commonSlope(entries)
		c.intercept = -float64(c.slope * points[0].time)
	} else {
		// Each entry's own line is the wanted one times its term, and so is any weighted sum of those lines.
		sumUp(points, entries)
		for _, e := range entries {
			c.intercept += float64(e.variance*e.value) - float64(e.covariance*e.time)
			c.slope += e.covariance
		}
		if c.intercept == 0 && c.slope == 0 {
			c.intercept = 1
		}
	}
	view.Clear(entries)
	for _, p := range points {
		e := &entries[p.entry]
		e.points, e.value, e.term = e.points+1, e.value+p.value, e.term+c.at(p.time)
	}
	for i, e := range entries {
		if entries[i].term = 0; e.value != 0 {
			entries[i].term = e.value / e.term
		}
	}
	return c
}

// misfit adds up the squared errors of a curve and its season. Each is relative, so that small early values count as much as large ones.
func misfit(points []point, entries []entry, c curve) (sum float64) {
	for _, p := range points {
		if fitted := float64(c.at(p.time) * entries[p.entry].term); fitted != p.value {
			relative := (fitted - p.value) / (math.Abs(fitted) + math.Abs(p.value))
			sum += float64(relative * relative)
		}
	}
	return sum
}

// openingOf is the first points: two for each entry that has any, and on until it has met all those.
func openingOf(points []point, entries []entry) []point {
	const least = 8
	view.Clear(entries)
	seen, end := 0, 0
	for i, p := range points {
		if entries[p.entry].points++; entries[p.entry].points == 1 {
			seen, end = seen+1, i+1
		}
	}
	return points[:min(max(end, 2*seen, least), len(points))]
}

// multiplicativeStart fits a level times a season, whose terms it leaves in entries.
//
// The terms are ratios to the level, so a curve that misses the first values by a large factor would ruin them, as one line through
// a long series may. The opening decides between a line and an exponential, and later points join only while it is still described.
func multiplicativeStart(points []point, entries []entry) (level, trend float64) {
	const (
		rounding  = 1e-13 // the misfit of a point that is exact but for being a float32
		tolerated = 5     // times the opening's own misfit, which its few points make about half of the noise
	)
	opening := openingOf(points, entries)
	try := func(n int, exponential bool) (curve, float64) {
		c := fitCurve(points[:n], entries, exponential)
		return c, misfit(opening, entries, c)
	}
	n, exact := len(opening), float64(rounding*float64(len(opening)))
	line, own := try(n, false)
	crosses := !(line.at(opening[0].time)*line.at(opening[n-1].time) > 0)
	_, ofExponential := try(n, true)
	exponential := !(own <= exact) && (crosses || !(own <= ofExponential))
	if exponential {
		own = ofExponential
	}
	for n < len(points) {
		longer := n + min(n, len(points)-n)
		if _, m := try(longer, exponential); !(m <= float64(tolerated*own)+exact) {
			break
		}
		n = longer
	}

	c, _ := try(n, exponential)
	scale := meanOver(entries, func(e *entry) float64 { return e.term })
	allZero := !slices.ContainsFunc(entries, func(e entry) bool { return e.term != 0 })
	for i := range entries {
		if scale != 0 {
			entries[i].term /= scale
		} else if allZero {
			entries[i].term = 1
		}
	}
	if scale == 0 && !allZero { // terms of both signs
		scale = 1
	}
	first := points[0].time
	if !exponential {
		return scale * c.intercept, scale * c.slope
	}
	trend = float64(scale * (c.at(first) - c.at(first-1)))
	return float64(scale*c.at(first)) - float64(trend*first), trend
}
