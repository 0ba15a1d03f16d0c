// Beam computes the centroid and the spread of each class of handwritten digits with Apache Beam,
// in which a kernels.MeanAccumulator is the accumulator of a CombineFn.
//
//	go run -C examples/beam .
//
// That runs on Prism, the runner inside Beam's Go SDK. While it runs, Prism takes jobs without authentication on a random port
// of every network interface, and Beam has no setting to narrow that. On a shared network, use a firewall or a container.
//
// Only Prism has been tried. By Beam's documentation, a cluster takes the flags below, and an -input and -output that its workers can reach:
//
//	-runner flink -endpoint JOB_SERVER:8099
//	-runner spark -endpoint JOB_SERVER:8099
//	-runner dataflow -project PROJECT -region REGION -staging_location gs://BUCKET/staging
//
// Dataflow and gs:// paths also need a blank import of github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx, and go mod tidy.
// That is left out because it makes the build much longer.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"
)

var (
	runner = flag.String("runner", "prism", "the Beam runner: prism, flink or spark")
	input  = flag.String("input", "../digits/digits.csv", "the `files` to read, with 64 pixels and a label on each line")
	output = flag.String("output", "", "the `file` to write, with a line of JSON for each class (default: print a summary)")
)

func main() {
	flag.Parse()
	beam.Init() // on a worker of a cluster, this does not return
	if err := run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer) error {
	if *output != "" {
		_, err := beam.Run(ctx, *runner, newPipeline(*input, *output))
		return err
	}
	classes, err := collect(ctx, *input)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "digit  images  mean ink  spread")
	for _, c := range classes {
		var ink, squares float64
		for pixel, mean := range c.Centroid {
			ink, squares = ink+float64(mean), squares+float64(c.Variance[pixel])
		}
		// The spread is the root mean square of the images' distances from their centroid.
		fmt.Fprintf(out, "%5d  %6.0f  %8.1f  %6.2f\n", c.Label, c.Images, ink, math.Sqrt(squares))
	}
	return nil
}

// collect runs the pipeline into a temporary file, and reads the classes back in the order of their labels.
func collect(ctx context.Context, input string) (classes []class, err error) {
	folder, err := os.MkdirTemp("", "classes")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "classes.jsonl")
	if _, err := beam.Run(ctx, *runner, newPipeline(input, path)); err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the pipeline wrote no classes from %s: %w", input, err)
	}
	for line := range strings.Lines(string(text)) {
		var c class
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			return nil, err
		}
		classes = append(classes, c)
	}
	slices.SortFunc(classes, func(a, b class) int { return a.Label - b.Label })
	return classes, nil
}
