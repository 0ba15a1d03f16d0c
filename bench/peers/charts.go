package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/wavg/wavg/bench/internal/workload"
)

// trace is one kind of contender in a chart.
type trace struct {
	name   string
	colour color.Color
	pick   func(outcome) *workload.Contender
}

var (
	ourTrace     = trace{"wavg", color.RGBA{0x00, 0x5a, 0xa0, 0xff}, func(o outcome) *workload.Contender { return o.ours }}
	goTrace      = trace{"fastest Go", color.RGBA{0xe0, 0x80, 0x00, 0xff}, outcome.goPeer}
	libraryTrace = trace{"fastest Go library", goTrace.colour, func(o outcome) *workload.Contender { return o.inGo.fastest() }}
	pythonTrace  = trace{"fastest Python", color.RGBA{0x20, 0x90, 0x70, 0xff}, func(o outcome) *workload.Contender { return o.inPython.fastest() }}
	plainTrace   = trace{"plain loop", color.Gray{0x99}, func(o outcome) *workload.Contender { return o.plain }}
	limitTrace   = trace{"bare stream", color.Black, func(o outcome) *workload.Contender { return o.limit }}

	gridLine = draw.LineStyle{Color: color.Gray{0xdd}, Width: 0.5}
)

func init() {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	plotter.DefaultFont = plot.DefaultFont
}

// checkCharts finds out before the work whether the charts can be written.
func (s *session) checkCharts() error {
	if s.charts == "" {
		return nil
	}
	probe, err := os.CreateTemp(s.charts, "chart")
	if err != nil {
		return fmt.Errorf("-charts: cannot write into the folder %s: %w", s.charts, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// drawSpeedUps draws a panel for each precision, with a mark for each row's fastest peer in Go and in Python.
func (s *session) drawSpeedUps(outcomes []outcome) error {
	var panels []*plot.Plot
	rows := 0
	for _, group := range byPrecision(outcomes) {
		p, err := s.speedUpPanel(group)
		if err != nil {
			return err
		}
		panels, rows = append(panels, p), max(rows, len(group))
	}
	if panels == nil {
		return nil
	}
	return s.save("speed-up.png", vg.Length(len(panels))*6.5*vg.Inch, vg.Length(15*rows+130), panels...)
}

func (s *session) speedUpPanel(outcomes []outcome) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text = "Speed-up in " + precision(outcomes[0].Case) + ", on one core with " + s.path
	p.Legend.Top, p.Legend.Padding = true, 2
	p.X.Scale, p.X.Min, p.X.Max = plot.LogScale{}, 0.5, 50
	var ticks plot.ConstantTicks
	for _, x := range []float64{0.2, 0.5, 1, 2, 5, 10, 30, 100, 1000} {
		ticks = append(ticks, plot.Tick{Value: x, Label: fmt.Sprintf("%g×", x)})
	}
	p.X.Tick.Marker = ticks
	top := float64(len(outcomes) - 1)
	parity, err := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: top + 0.5}})
	if err != nil {
		return nil, err
	}
	parity.Color, parity.Width = ourTrace.colour, 1.5
	p.Add(&plotter.Grid{Horizontal: gridLine, Vertical: gridLine}, parity)
	for i, t := range []trace{goTrace, pythonTrace} {
		var points plotter.XYs
		for row, o := range outcomes {
			if peer := t.pick(o); peer != nil {
				points = append(points, plotter.XY{X: peer.Nanoseconds / o.ours.Nanoseconds, Y: top - float64(row)})
			}
		}
		if points == nil {
			continue
		}
		marks, err := plotter.NewScatter(points)
		if err != nil {
			return nil, err
		}
		marks.GlyphStyle = draw.GlyphStyle{Color: t.colour, Radius: 4, Shape: []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}}[i]}
		p.Add(marks)
		p.Legend.Add("over the "+t.name, marks)
	}
	var names []string
	for _, o := range slices.Backward(outcomes) {
		names = append(names, label(o.Case))
	}
	p.NominalY(names...)
	p.Y.Max += 2.5 // room for the legend
	return p, nil
}

// drawSizes draws a panel for each kernel.
func (s *session) drawSizes(sweeps [][]outcome) error {
	var panels []*plot.Plot
	for _, sweep := range sweeps {
		p := plot.New()
		p.Title.Text = fmt.Sprintf("%s, %s on %s", sweep[0].Kernel.Name, precision(sweep[0].Case), s.path)
		p.X.Label.Text, p.Y.Label.Text = "input", "GB/s"
		p.X.Scale, p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogScale{}, plot.LogTicks{Prec: -1}
		p.Y.Min, p.Y.Max, p.Legend.Left, p.Legend.Padding = 0.2, 500, true, 2
		p.Add(&plotter.Grid{Horizontal: gridLine})
		p.X.Tick.Marker = plot.ConstantTicks{
			{Value: 1 << 15, Label: "32 KiB"}, {Value: 1 << 19, Label: "512 KiB"}, {Value: 1 << 23, Label: "8 MiB"}, {Value: 1 << 27, Label: "128 MiB"},
		}
		for _, t := range []trace{ourTrace, libraryTrace, plainTrace, limitTrace} {
			var points plotter.XYs
			for _, o := range sweep {
				if c := t.pick(o); c != nil {
					points = append(points, plotter.XY{X: float64(o.Type.Size() * o.Elements()), Y: float64(o.Bytes()) / c.PerElement()})
				}
			}
			line, err := plotter.NewLine(points)
			if err != nil {
				return err
			}
			line.Color, line.Width = t.colour, 2
			if t.name == limitTrace.name {
				line.Width, line.Dashes = 1, []vg.Length{4, 3}
			}
			if p.Add(line); len(panels) == 0 {
				p.Legend.Add(t.name, line)
			}
		}
		panels = append(panels, p)
	}
	return s.save("throughput.png", vg.Length(len(panels))*4*vg.Inch, 4*vg.Inch, panels...)
}

// save writes the panels side by side.
func (s *session) save(name string, width, height vg.Length, panels ...*plot.Plot) error {
	const margin = 10
	image := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(120))
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: margin, PadTop: margin, PadBottom: margin, PadLeft: margin, PadRight: margin}
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(image))[0] {
		panels[i].Draw(canvas)
	}
	var png bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&png); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.charts, name), png.Bytes(), 0o644)
}
