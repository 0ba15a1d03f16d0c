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
)

var colours = map[string]color.Color{
	"avx512":          color.RGBA{0x00, 0x5a, 0xa0, 0xff},
	"avx2":            color.RGBA{0x6c, 0xb8, 0xe6, 0xff},
	"neon":            color.RGBA{0x00, 0x5a, 0xa0, 0xff},
	"generic":         color.RGBA{0x00, 0x5a, 0xa0, 0xff},
	"fastest Go peer": color.RGBA{0xe0, 0x80, 0x00, 0xff},
	"plain loop":      color.Gray{0x99},
	"bare stream":     color.Black,
}

func init() {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	plotter.DefaultFont = plot.DefaultFont
}

// checkCharts finds out before the work whether there will be charts, and whether they can be written.
func (s *session) checkCharts() error {
	if s.charts == "" {
		return nil
	}
	if !slices.Contains(s.suites, "headline") && !slices.Contains(s.suites, "sizes") {
		return errors.New("-charts: only the suites headline and sizes have a chart")
	}
	probe, err := os.CreateTemp(s.charts, "chart")
	if err != nil {
		return fmt.Errorf("-charts: cannot write into the folder %s: %w", s.charts, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// drawSpeedUps draws a bar for each row and path.
func (s *session) drawSpeedUps(outcomes []outcome) error {
	const barWidth = 9
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return o.goPeer() == nil })
	if len(outcomes) == 0 {
		return nil
	}
	slices.Reverse(outcomes)
	p := plot.New()
	p.Title.Text = "Speed-up over the fastest of tphakala/simd, vek, gonum and a plain loop, on one core"
	p.Title.Padding = 8
	p.Legend.Top, p.Legend.Padding = true, 2
	var names []string
	for _, o := range outcomes {
		names = append(names, o.Case.String())
	}
	for i, path := range s.paths {
		var (
			ratios plotter.Values
			ends   plotter.XYLabels
		)
		for y, o := range outcomes {
			ratio := o.goPeer().Nanoseconds / o.ours[i].Nanoseconds
			ratios = append(ratios, ratio)
			ends.XYs, ends.Labels = append(ends.XYs, plotter.XY{X: max(ratio, 1), Y: float64(y)}), append(ends.Labels, fmt.Sprintf("%.1f×", ratio))
		}
		bars, err := plotter.NewBarChart(ratios, barWidth)
		if err != nil {
			return err
		}
		bars.Horizontal, bars.Color, bars.LineStyle.Width = true, colours[path], 0
		bars.Offset = barWidth * (vg.Length(len(s.paths)-1)/2 - vg.Length(i))
		labels, err := plotter.NewLabels(ends)
		if err != nil {
			return err
		}
		labels.Offset = vg.Point{X: 3, Y: bars.Offset - 3}
		for j := range labels.TextStyle {
			labels.TextStyle[j].Font.Size = 8
		}
		p.Add(bars, labels)
		p.Legend.Add(path, bars)
	}
	parity, err := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(outcomes)) - 0.5}})
	if err != nil {
		return err
	}
	parity.Color, parity.Width = colours["fastest Go peer"], 1.5
	p.Add(parity)
	p.Legend.Add("fastest Go peer", parity)
	p.NominalY(names...)
	p.X.Max *= 1.05
	return s.save("speed-up.png", 9*vg.Inch, vg.Length(24*len(outcomes)+70), p)
}

// drawSizes draws a panel for each kernel.
func (s *session) drawSizes(sweeps [][]outcome) error {
	var panels []*plot.Plot
	for _, sweep := range sweeps {
		p := plot.New()
		p.Title.Text, p.X.Label.Text, p.Y.Label.Text = sweep[0].Kernel.Name, "input", "GB/s"
		p.X.Scale, p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogScale{}, plot.LogTicks{Prec: -1}
		p.Y.Min, p.Y.Max, p.Legend.Left, p.Legend.Padding = 0.2, 500, true, 2
		p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: color.Gray{0xdd}, Width: 0.5}})
		p.X.Tick.Marker = plot.ConstantTicks{
			{Value: 1 << 15, Label: "32 KiB"}, {Value: 1 << 19, Label: "512 KiB"}, {Value: 1 << 23, Label: "8 MiB"}, {Value: 1 << 27, Label: "128 MiB"},
		}
		for _, curve := range s.curves() {
			var points plotter.XYs
			for _, o := range sweep {
				if c := curve.pick(o); c != nil {
					points = append(points, plotter.XY{X: float64(4 * o.Elements()), Y: gigabytesPerSecond(c)})
				}
			}
			line, err := plotter.NewLine(points)
			if err != nil {
				return err
			}
			line.Color, line.Width = colours[curve.name], 2
			if curve.name == "bare stream" {
				line.Width, line.Dashes = 1, []vg.Length{4, 3}
			}
			if p.Add(line); len(panels) == 0 {
				p.Legend.Add(curve.name, line)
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
