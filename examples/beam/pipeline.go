package main

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"github.com/wavg/wavg/kernels"
)

const pixels = 64

// class is what the pipeline finds out about one label.
type class struct {
	Label              int
	Images             float64
	Centroid, Variance []float32
}

func newPipeline(input, output string) *beam.Pipeline {
	p, s := beam.NewPipelineWithRoot()
	images := beam.ParDo(s, parse, textio.Read(s, input))
	classes := beam.CombinePerKey(s, &moments{}, images)
	textio.Write(s, output, beam.ParDo(s, format, classes))
	return p
}

// Workers find functions and types by name, and accumulators travel between them in their own stored format.
func init() {
	register.Function1x3(parse)
	register.Function2x2(format)
	register.Combiner3[*kernels.MeanAccumulator, []float32, class](&moments{})
	beam.RegisterCoder(reflect.TypeFor[*kernels.MeanAccumulator](), encode, decode)
}

// moments is the CombineFn. However the runner cuts, orders and merges the images, its result is that of one call.
type moments struct{}

func (*moments) CreateAccumulator() *kernels.MeanAccumulator { return new(kernels.MeanAccumulator) }

func (*moments) AddInput(a *kernels.MeanAccumulator, image []float32) *kernels.MeanAccumulator {
	a.Add(kernels.Sequences(image, 1, 1, len(image)), nil)
	return a
}

func (*moments) MergeAccumulators(a, b *kernels.MeanAccumulator) (*kernels.MeanAccumulator, error) {
	return a, a.Merge(b)
}

func (*moments) ExtractOutput(a *kernels.MeanAccumulator) class {
	return class{Images: a.Weight(0), Centroid: a.Mean(nil), Variance: a.Variance(nil, 0)}
}

func encode(a *kernels.MeanAccumulator) ([]byte, error) { return a.MarshalBinary() }

func decode(message []byte) (*kernels.MeanAccumulator, error) {
	a := new(kernels.MeanAccumulator)
	return a, a.UnmarshalBinary(message)
}

func parse(line string) (label int, image []float32, err error) {
	fields := strings.Split(strings.TrimSpace(line), ",")
	if len(fields) != pixels+1 {
		return 0, nil, fmt.Errorf("the line %q has %d fields, and needs %d pixels and a label", line, len(fields), pixels)
	}
	for _, field := range fields[:pixels] {
		pixel, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(pixel) || math.IsInf(pixel, 0) {
			return 0, nil, fmt.Errorf("the pixel %q in the line %q is not a finite number", field, line)
		}
		image = append(image, float32(pixel))
	}
	if label, err = strconv.Atoi(fields[pixels]); err != nil {
		return 0, nil, fmt.Errorf("the label of the line %q is not a whole number", line)
	}
	return label, image, nil
}

func format(label int, c class) (string, error) {
	c.Label = label
	line, err := json.Marshal(c)
	return string(line), err
}
