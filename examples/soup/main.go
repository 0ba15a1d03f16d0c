// Soup averages safetensors checkpoints into one, a "model soup".
//
//	go build -C examples/soup
//	examples/soup/soup -o averaged run/checkpoint-500 run/checkpoint-1000 run/checkpoint-1500
//
// A checkpoint is a .safetensors file, a folder as transformers saves it, or the index of such a folder. All must hold the same
// tensors in the same shapes, but their shards may be cut differently. The result is laid out like the first: a file, or a folder
// with the same shards and with its config and tokenizer files. It appears whole or not at all.
//
// The files are mapped and not read into memory, which holds one tensor of the result at a time. A tensor may be F16, BF16, F32 or F64.
// It keeps its type if the checkpoints agree on that, and otherwise becomes F32, or F64 if any has that. One that is the same in all
// keeps its bytes, and so does the metadata that they agree on. A counter of steps comes from the first.
//
// What a mean would ruin is refused: quantised weights that differ, LoRA factors, and 8-bit floats.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
)

// A recipe is what the command line asks for.
type recipe struct {
	output         string
	force          bool
	inputs         []string
	weights, decay string // empty if not given
}

func main() {
	var r recipe
	flag.StringVar(&r.output, "o", "", "the `file or folder` to write")
	flag.BoolVar(&r.force, "force", false, "replace the output if it is a file that exists")
	flag.StringVar(&r.weights, "weights", "", "a weight for each checkpoint, as in `1,1,2`; they need not add up to 1")
	flag.StringVar(&r.decay, "decay", "", "an exponential average, oldest checkpoint first: each later one moves it by 1 − `d` of the way")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: soup -o OUTPUT [flags] CHECKPOINT...\nIt averages safetensors files, index files or folders. Give the flags before them.")
		flag.PrintDefaults()
	}
	flag.Parse()
	if r.inputs = flag.Args(); r.output == "" || len(r.inputs) == 0 {
		flag.Usage()
		os.Exit(2)
	}
	// A signal that nohup has had ignored stays so.
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(context.Background(), append(signals, syscall.SIGTERM, syscall.SIGPIPE)...)
	defer stop()
	if err := soup(ctx, r, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "soup:", err)
		os.Exit(1)
	}
}

// soup checks all the inputs, and then writes their average.
func soup(ctx context.Context, r recipe, progress io.Writer) (err error) {
	if err := checkOutput(r.output, r.force); err != nil {
		return err
	}
	weights, err := r.shares()
	if err != nil {
		return err
	}
	var files []*file
	var checkpoints []*checkpoint
	defer func() { unmap(files) }()
	for _, path := range r.inputs {
		c, err := openCheckpoint(path)
		if err != nil {
			return err
		}
		checkpoints, files = append(checkpoints, c), append(files, c.shards...)
	}
	if err := checkApart(r.output, files); err != nil {
		return err
	}

	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer blameFault(&err, files)
	tensors, err := match(checkpoints)
	if err != nil {
		return err
	}
	for i, path := range r.inputs {
		fmt.Fprintf(progress, "%.4f × %s\n", weights[i]/total(weights), path)
	}
	out := result{newMixer(tensors, weights, progress), tensors, agreedMetadata(files)}
	if first := checkpoints[0]; first.folder != "" {
		return writeWhole(r.output, func(path string) error { return out.writeFolder(ctx, path, first) })
	}
	return writeWhole(r.output, func(path string) error { return out.writeShard(ctx, path, files[0]) })
}
