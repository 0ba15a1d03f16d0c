package main

import (
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/oracle"
	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

const (
	predicting = 1 << iota
	givenState
	multiplicative
)

const forecastSteps = 3

// drawHolt puts each item's level, trend and season in tensors. A period n of 0 means no season.
func drawHolt(p *problem) {
	p.variant = p.random.IntN(multiplicative)
	p.settings = []float64{choose(p, p.uniform(), 0.5, 0.1, 1, 0.01, 0.9, 0), anyOf(p, 0.25, 0.01, 0, 1, p.uniform()), 0, anyOf(p, 0, 0, 1, 0.98, 0.8, p.uniform())}
	p.tensors = [][]float64{p.draw(positive, p.count*p.dim), p.draw(centred, p.count*p.dim), nil}
	p.drawCuts(p.length)
	if p.settings[0] == 0 { // such a model cannot start itself
		p.variant |= givenState
	}
}

func drawHoltWinters(p *problem) {
	drawHolt(p)
	p.n, p.settings[2] = anyOf(p, 2, 4, 7, 12, 52), anyOf(p, 0, 0.1, p.uniform())*(1-p.settings[0])
	p.tensors[2] = p.draw(centred, p.count*p.n*p.dim)
	if p.oneIn(2) {
		return
	}
	// A multiplicative season suits only a series that stays clear of zero.
	p.variant |= multiplicative
	shift := func(x []float64, centre float64) {
		for i := range x {
			x[i] = p.round(centre + p.round(x[i]/32))
		}
	}
	if p.ordinary() {
		shift(p.x, 10)
	}
	shift(p.tensors[0], 10)
	shift(p.tensors[1], 0)
	shift(p.tensors[2], 1)
}

type forecaster[F generic.Float] interface {
	Smooth(dst []F, b generic.Batch[F]) []F
	Predict(dst []F, b generic.Batch[F]) []F
	Forecast(dst []F, steps int) []F
	Fit(b generic.Batch[F]) float64
}

func (c *call[F]) forecast(f forecaster[F]) {
	if c.variant&predicting != 0 {
		c.stream(f.Predict)
	} else {
		c.stream(f.Smooth)
	}
	future := c.blank(c.count * forecastSteps * c.dim)
	if (c.count > 0) != (c.dim > 0) || len(future) > 0 && (c.length > 0 || c.variant&givenState != 0) {
		future = f.Forecast(future, forecastSteps)
	} else { // a smoother without a state refuses
		clear(future)
	}
	c.outputs = append(c.outputs, future)
}

// given is the level, trend or season that the smoother starts from, if any.
func (c *call[F]) given(tensor int, mode access) []float64 {
	if c.variant&givenState == 0 {
		return nil
	}
	return place(c.memory, c.tensors[tensor], mode)
}

func (c *call[F]) holts(mode access) (forecaster[F], *generic.Holt[F]) {
	h := generic.Holt[F]{Alpha: c.settings[0], Beta: c.settings[1], Phi: c.settings[3], Level: c.given(0, mode), Trend: c.given(1, mode)}
	return eitherType(c, (*kernels.Holt)(&h), (*f64.Holt)(&h), forecaster[F](&h)), &h
}

func (c *call[F]) holtWinters(mode access) (forecaster[F], *generic.HoltWinters[F]) {
	h := generic.HoltWinters[F]{
		Alpha: c.settings[0], Beta: c.settings[1], Gamma: c.settings[2], Phi: c.settings[3], Period: c.n, Multiplicative: c.variant&multiplicative != 0,
		Level: c.given(0, mode), Trend: c.given(1, mode), Season: c.given(2, mode),
	}
	return eitherType(c, (*kernels.HoltWinters)(&h), (*f64.HoltWinters)(&h), forecaster[F](&h)), &h
}

func runHolt[F generic.Float](c *call[F]) {
	f, _ := c.holts(written)
	c.forecast(f)
}

func runHoltWinters[F generic.Float](c *call[F]) {
	f, _ := c.holtWinters(written)
	c.forecast(f)
}

func expectHolt(p *problem) expectations {
	smoothed, forecasts := make([]expectation, len(p.x)), make([]expectation, p.count*forecastSteps*p.dim)
	for item := range p.count {
		for channel := range p.dim {
			for i, e := range p.holt(item, channel) {
				if i < p.length {
					smoothed[(item*p.length+i)*p.dim+channel] = e
				} else {
					forecasts[(item*forecastSteps+i-p.length)*p.dim+channel] = e
				}
			}
		}
	}
	return expectations{smoothed, forecasts}
}

// track is one column with its smoother, followed by the missing steps of a forecast.
func (p *problem) track(item, channel int) oracle.Track {
	h := oracle.Holt{
		Alpha: p.settings[0], Beta: p.settings[1], Gamma: p.settings[2], Phi: p.settings[3], Period: p.n, Multiplicative: p.variant&multiplicative != 0,
		Started: p.variant&givenState != 0, Level: p.tensors[0][item*p.dim+channel], Trend: p.tensors[1][item*p.dim+channel],
	}
	for phase := range p.n {
		h.Season = append(h.Season, p.tensors[2][(item*p.n+phase)*p.dim+channel])
	}
	steps := p.length
	if p.hasLengths() {
		steps = len(p.kept(item))
	}
	x, kept := make([]float64, steps+forecastSteps), make([]bool, steps+forecastSteps)
	for _, i := range p.kept(item) {
		x[i], kept[i] = p.x[(item*p.length+i)*p.dim+channel], true
	}
	return oracle.Track{Holt: h, X: x, Kept: kept}
}

// holt expects the outputs of one column, followed by its forecast.
func (p *problem) holt(item, channel int) []expectation {
	t := p.track(item, channel)
	h, kept := t.Holt, t.Kept
	levels, predictions := p.Holt(h, t.X, kept)
	steps, before := len(kept)-forecastSteps, oracle.Exactly(0)
	if h.Started {
		before = oracle.Exactly(h.Level)
	}
	levels = append([]expectation{before}, levels...)
	out := append(make([]expectation, p.length), predictions[steps:]...)
	for i := range p.length { // padding repeats
		if out[i] = levels[min(i+1, steps)]; p.variant&predicting != 0 {
			out[i] = predictions[min(i, steps)]
		}
	}
	if h.Multiplicative && !p.ordinary() { // its bound is stated for ordinary data only
		if h.Started {
			fill(out, oracle.Unspecified)
		} else if start := slices.Index(kept, true); start >= 0 {
			fill(out[start:], oracle.Unspecified)
		}
	}
	return out
}
