package main

import (
	"encoding/csv"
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
	images := beam.ParDo(s, read, textio.Read(s, input))
	classes := beam.CombinePerKey(s, &moments{}, images)
	textio.Write(s, output, beam.ParDo(s, format, classes))
	return p
}

// Workers find functions and types by name, and accumulators travel between them in their own stored format.
func init() {
	register.Function2x1(read)
	register.Emitter2[int, []float32]()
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

// read emits the image on a line that is not blank.
func read(line string, emit func(label int, image []float32)) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	label, image, err := parse(line)
	if err == nil {
		emit(label, image)
	}
	return err
}

func parse(line string) (label int, image []float32, err error) {
	record := csv.NewReader(strings.NewReader(strings.TrimSpace(line)))
	record.TrimLeadingSpace = true
	fields, err := record.Read()
	if err != nil {
		return 0, nil, fmt.Errorf("the line %q is not CSV: %w", line, err)
	}
	if len(fields) != pixels+1 {
		return 0, nil, fmt.Errorf("the line %q has %d fields, and needs %d pixels and a label, with commas between", line, len(fields), pixels)
	}
	for _, field := range fields[:pixels] {
		pixel, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(pixel) || math.IsInf(pixel, 0) {
			return 0, nil, fmt.Errorf("the pixel %q in the line %q is not a finite number", field, line)
		}
		image = append(image, float32(pixel))
	}
	number, err := strconv.ParseFloat(fields[pixels], 64) // NumPy writes 7 as 7.0e+00
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0, nil, fmt.Errorf("the label of the line %q is not a whole number of 32 bits", line)
	}
	return int(number), image, nil
}

func format(label int, c class) (string, error) {
	c.Label = label
	line, err := json.Marshal(c)
	return string(line), err
}
