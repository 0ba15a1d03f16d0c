// Soup averages safetensors checkpoints into one file, a "model soup".
//
//	go run -C examples/soup . -o soup.safetensors testdata/f32.safetensors testdata/f16.safetensors testdata/bf16.safetensors
//
// The files must hold the same tensors in the same shapes. They are mapped and not read into memory, which holds
// one tensor of the result at a time. A tensor may be F16, BF16, F32 or F64. It keeps its type if the files agree
// on that, and otherwise becomes F32, or F64 if any file has that. Integers, booleans and the metadata come from
// the first file. Files with 8-bit floats are refused. A run that fails leaves the output as it was.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/nlpodyssey/safetensors"
)

func main() {
	output := flag.String("o", "", "the `file` to write")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: soup -o OUTPUT CHECKPOINT...\nIt averages safetensors files. Give -o before them.")
	}
	if flag.Parse(); *output == "" || flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := soup(ctx, *output, flag.Args(), os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "soup:", err)
		os.Exit(1)
	}
}

// soup checks all the inputs, and then writes their average.
func soup(ctx context.Context, output string, inputs []string, progress io.Writer) error {
	if err := checkOutput(output, inputs); err != nil {
		return err
	}
	var checkpoints []*checkpoint
	for _, path := range inputs {
		c, err := openCheckpoint(path)
		if err != nil {
			return err
		}
		defer c.mapping.Unmap()
		checkpoints = append(checkpoints, c)
	}
	tensors, err := match(checkpoints)
	if err != nil {
		return err
	}

	mixer := newMixer(tensors, progress)
	pending := map[string]safetensors.View{}
	for _, t := range tensors {
		pending[t.name] = mixer.lazily(t)
	}
	return writeWhole(output, func(w io.Writer) (err error) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer blameFault(&err, checkpoints)
		return safetensors.SerializeToWriter(pending, checkpoints[0].metadata, interruptible{ctx, w})
	})
}

// interruptible fails once its context is done.
type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(p []byte) (int, error) {
	if i.ctx.Err() != nil {
		return 0, errors.New("interrupted")
	}
	return i.w.Write(p)
}
