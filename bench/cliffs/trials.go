package main

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

// elements is about the size of most inputs: small enough to stay in cache, where a slow route shows most.
const elements = 1 << 14

var (
	valueShapes = []workload.Shape{workload.Sequences(1, 64, 384), workload.Flat(elements), workload.Rows(256, 49), workload.Sequences(4, 1024, 4)}
	maskShapes  = append(slices.Clip(valueShapes), workload.Rows(128, 128), workload.Rows(32, 512),
		workload.Sequences(1, elements/2, 2), workload.Sequences(8, 128, 16), workload.Sequences(16, 8, 128))
	batchShapes = []workload.Shape{
		workload.Sequences(16, 8, 256), workload.Sequences(4, 32, 384), workload.Sequences(256, 2, 32), workload.Sequences(64, 16, 4),
		workload.Rows(256, 49), workload.Rows(16, 1024),
	}
)

// trials lists every trial of a kernel with one exponent or temperature.
func trials(setting workload.Case) []*trial {
	return slices.Concat(valueTrials(setting), maskTrials(setting), channelTrials(setting), stepTrials(setting), batchTrials(setting))
}

// inputs gives ordinary input in each shape that the kernel takes.
func inputs(setting workload.Case, shapes ...workload.Shape) (all []*workload.Input) {
	for _, setting.Shape = range shapes {
		if setting.Kernel.Fits(setting.Shape) {
			all = append(all, workload.NewInput(setting))
		}
	}
	return all
}

func bound(d *workload.Input) call { return call{d.Kernel.Call(d), d.Elements()} }

// changed compares a changed copy of the input with the input.
func changed(c *class, name string, d *workload.Input, change func(*workload.Input)) *trial {
	return &trial{class: c, input: d.Case.String() + ": " + name, bind: func() (call, []call) {
		other := *d
		change(&other)
		other.Batch.Data = other.X
		return bound(&other), []call{bound(d)}
	}}
}

func valueTrials(setting workload.Case) (all []*trial) {
	for _, d := range inputs(setting, valueShapes...) {
		for _, v := range variations(d) {
			all = append(all, changed(v.class, v.name, d, v.change))
		}
	}
	return all
}

func maskTrials(setting workload.Case) (all []*trial) {
	if !setting.Kernel.Masks() {
		return nil
	}
	for _, d := range inputs(setting, maskShapes...) {
		for _, m := range maskings() {
			t := changed(m.class, "mask "+m.name, d, func(d *workload.Input) { d.Batch.Mask = m.mask(d.Count, d.Len) })
			if m.class == padding {
				t.allowance = readingTime(d.Count * d.Len * m.flagBytes)
			}
			all = append(all, t)
		}
	}
	return all
}

// readingRate is the nanoseconds that it takes to read a byte from the second cache.
var readingRate = sync.OnceValue(func() float64 {
	if len(kernels.Paths()) == 1 {
		return 0
	}
	flags := slices.Repeat([]int64{1}, elements)
	read, least := workload.Reading(flags), time.Hour
	for range 20 {
		least = min(least, read(1))
	}
	runtime.KeepAlive(flags)
	return float64(least) / float64(8*len(flags))
})

func readingTime(bytes int) float64 { return float64(bytes) * readingRate() }

func channelTrials(setting workload.Case) (all []*trial) {
	const shortLen = 49
	for _, shape := range []func(dim int) workload.Shape{
		func(dim int) workload.Shape { return workload.Sequences(1, elements/dim, dim) },
		func(dim int) workload.Shape { return workload.Sequences(elements/shortLen/dim, shortLen, dim) },
	} {
		ends := inputs(setting, shape(1), shape(16))
		var between []workload.Shape
		for dim := 2; dim < 16; dim++ {
			between = append(between, shape(dim))
		}
		for _, d := range inputs(setting, between...) {
			all = append(all, &trial{class: fewChannels, input: d.Case.String(), bind: func() (subject call, ordinary []call) {
				for _, end := range ends {
					ordinary = append(ordinary, bound(end))
				}
				return bound(d), ordinary
			}})
		}
	}
	return all
}

func stepTrials(setting workload.Case) (all []*trial) {
	const streams = 4096
	if !setting.Kernel.Steps() {
		return nil
	}
	for _, setting.Mask = range []workload.Masking{workload.Unmasked, workload.Ones} {
		d := inputs(setting.Canonical(), workload.Rows(streams, 1), workload.Sequences(1, 1, streams))
		all = append(all, &trial{class: oneStep, input: d[0].Case.String(), bind: func() (call, []call) { return bound(d[0]), []call{bound(d[1])} }})
	}
	return all
}

func batchTrials(setting workload.Case) (all []*trial) {
	if !setting.Kernel.TakesItemsApart() {
		return nil
	}
	for _, setting.Mask = range []workload.Masking{workload.Unmasked, workload.Padded} {
		for _, d := range inputs(setting, batchShapes...) {
			all = append(all, &trial{class: wholeBatch, input: d.Case.String(), bind: func() (call, []call) { return bound(d), []call{itemByItem(d)} }})
		}
	}
	return all
}

// itemByItem calls the kernel on each item of the input.
func itemByItem(d *workload.Input) call {
	runs := make([]func(), d.Count)
	for i := range runs {
		item := *d
		item.Count, item.X, item.Out = 1, part(d.X, i, d.Count), part(d.Out, i, d.Count)
		item.Weights, item.Variances, item.Keep = part(d.Weights, i, d.Count), part(d.Variances, i, d.Count), part(d.Keep, i, d.Count)
		item.Times = part(d.Times, i, d.Count)
		item.Dy = part(d.Dy, i, d.Count)
		item.Batch = kernels.Sequences(item.X, 1, d.Len, d.Dim).Masked(kernels.MaskOf(item.Keep))
		runs[i] = d.Kernel.Call(&item)
	}
	return call{elements: d.Elements(), run: func() {
		for _, run := range runs {
			run()
		}
	}}
}

// part is the i-th of n equal parts of s.
func part[E any](s []E, i, n int) []E { return s[i*(len(s)/n):][:len(s)/n] }
