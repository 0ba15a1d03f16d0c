// Beam computes the centroid and the spread of each class of handwritten digits with Apache Beam,
// in which a kernels.MeanAccumulator is the accumulator of a CombineFn.
//
//	go run -C examples/beam .
//
// That runs on Beam's direct runner, inside the process and with no network. The tests also run it on Prism, which merges and encodes
// the accumulators. Prism is left out of this command because it takes jobs without authentication on every network interface.
//
// No cluster has been tried. By Beam's documentation, one takes the flags below, and an -input and -output that its workers can reach.
// With LOOPBACK the workers run in this process, and so can use local files.
//
//	-runner flink -endpoint JOB_SERVER:8099 -environment_type LOOPBACK
//	-runner spark -endpoint JOB_SERVER:8099 -environment_type LOOPBACK
//	-runner dataflow -project PROJECT -region REGION -staging_location gs://BUCKET/staging
//
// Dataflow and gs:// paths also need these blank imports, and go mod tidy. They are left out because they make the build much longer.
//
//	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"
//	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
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
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/direct" //lint:ignore SA1019 its successor, Prism, opens a port
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"
)

var (
	runner = flag.String("runner", "direct", "the Beam runner: direct, flink or spark")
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
