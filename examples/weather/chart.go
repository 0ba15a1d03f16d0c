package main

import (
	"image/color"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// chart is observations as dots, under curves and over a band.
type chart struct {
	file, title, unit string
	observed          plotter.XYs
	curves            []curve
	band              band // may be left out
}

type band struct {
	name         string
	lower, upper plotter.XYs
}

type curve struct {
	name   string
	points plotter.XYs
	colour int
	dashed bool
}

var colours = []color.Color{color.RGBA{0x00, 0x5a, 0xa0, 0xff}, color.RGBA{0xe0, 0x70, 0x00, 0xff}}

// dated places each value at its date, in years.
func dated(dates []time.Time, values []float32) plotter.XYs {
	points := make(plotter.XYs, len(values))
	for i, v := range values {
		points[i] = plotter.XY{X: float64(dates[i].Year()) + float64(dates[i].YearDay()-1)/366, Y: float64(v)}
	}
	return points
}

func kept(points plotter.XYs, keep []bool) (left plotter.XYs) {
	for i, point := range points {
		if keep[i] {
			left = append(left, point)
		}
	}
	return left
}

func years(first, last float64) (ticks []plot.Tick) {
	for year := int(first); year <= int(last); year++ {
		ticks = append(ticks, plot.Tick{Value: float64(year), Label: strconv.Itoa(year)})
	}
	return ticks
}

func (c chart) save(folder string) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	p := plot.New()
	p.Title.Text, p.Y.Label.Text, p.X.Tick.Marker = c.title, c.unit, plot.TickerFunc(years)
	p.Legend.Top, p.Legend.Left = true, true
	dots, err := plotter.NewScatter(c.observed)
	if err != nil {
		return err
	}
	dots.GlyphStyle = draw.GlyphStyle{Color: color.Gray{0xa0}, Radius: 1.3, Shape: draw.CircleGlyph{}}
	p.Legend.Add("observed", dots)
	if c.band.lower != nil {
		back := slices.Clone(c.band.upper)
		slices.Reverse(back)
		area, err := plotter.NewPolygon(slices.Concat(c.band.lower, back))
		if err != nil {
			return err
		}
		area.Color, area.Width = color.RGBA{0xd6, 0xe6, 0xf4, 0xff}, 0
		p.Add(area)
		p.Legend.Add(c.band.name, area)
	}
	p.Add(dots)
	for _, curve := range c.curves {
		line, err := plotter.NewLine(curve.points)
		if err != nil {
			return err
		}
		line.Color, line.Width = colours[curve.colour], 1.3
		if curve.dashed {
			line.Dashes = []vg.Length{3, 2}
		}
		p.Add(line)
		p.Legend.Add(curve.name, line)
	}
	p.Y.Max += (p.Y.Max - p.Y.Min) / 8 // room for the legend
	return p.Save(10*vg.Inch, 4*vg.Inch, filepath.Join(folder, c.file))
}
