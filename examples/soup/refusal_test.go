package main

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/nlpodyssey/safetensors"
)

type views = map[string]safetensors.TensorView

func vector[E any](dtype safetensors.DType, values ...E) safetensors.TensorView {
	return must(safetensors.NewTensorView(dtype, []uint64{uint64(len(values))}, must(binary.Append(nil, binary.LittleEndian, values))))
}

func floats(values ...float32) safetensors.TensorView { return vector(safetensors.F32, values...) }

func save(t *testing.T, path string, tensors views, metadata map[string]string) string {
	t.Helper()
	if err := os.WriteFile(path, must(safetensors.Serialize(tensors, metadata)), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// saved writes a file for each set of tensors.
func saved(t *testing.T, each ...views) (paths []string) {
	for _, tensors := range each {
		paths = append(paths, save(t, filepath.Join(t.TempDir(), "model.safetensors"), tensors, nil))
	}
	return paths
}

// cooked runs a recipe, and opens its output.
func cooked(t *testing.T, r recipe) *checkpoint {
	t.Helper()
	r.output = filepath.Join(t.TempDir(), "soup")
	if err := soup(t.Context(), r, io.Discard); err != nil {
		t.Fatal(err)
	}
	c := must(openCheckpoint(r.output))
	t.Cleanup(func() { unmap(c.shards) })
	return c
}

func (c *checkpoint) has(t *testing.T, want views) {
	t.Helper()
	if !maps.EqualFunc(c.tensors, want, func(a, b safetensors.TensorView) bool { return bytes.Equal(a.Data(), b.Data()) }) {
		t.Errorf("the tensors are %v, want %v", c.tensors, want)
	}
}

func TestWhatAMeanWouldRuinIsRefused(t *testing.T) {
	for want, pair := range map[string][]views{
		`integer tensor "w" differs`: {
			{"w": vector[int8](safetensors.I8, 127, 0), "scale": floats(0.01)}, {"w": vector[int8](safetensors.I8, 0, 127), "scale": floats(0.03)},
		},
		`integer tensor "zero_point" differs`: {{"zero_point": vector[int64](safetensors.I64, 3)}, {"zero_point": vector[int64](safetensors.I64, 9)}},
		`"q.lora_A.weight" is a LoRA factor`: {
			{"q.lora_A.weight": floats(1, 2), "q.lora_B.weight": floats(3)}, {"q.lora_A.weight": floats(-1, -2), "q.lora_B.weight": floats(-3)},
		},
		`"unet_to_q.lora_down.weight" is a LoRA factor`: {{"unet_to_q.lora_down.weight": floats(1)}, {"unet_to_q.lora_down.weight": floats(2)}},
	} {
		fails(t, t.Context(), saved(t, pair...), io.Discard, want)
	}
}

func TestWhatIsTheSameInAllKeepsItsBytes(t *testing.T) {
	with := func(step int64, last float32) views {
		return views{
			"frozen": floats(1.7), "odd": vector[uint16](safetensors.BF16, 0x7fc5, 0x8000), "ids": vector[int64](safetensors.I64, 4, 5),
			"rows": floats(1.7, last), "num_batches_tracked": vector(safetensors.I64, step),
		}
	}
	cooked(t, recipe{inputs: saved(t, with(10, 1), with(20, 2), with(30, 6))}).has(t, with(10, 3))
}

func TestOnlyAgreedMetadataIsKept(t *testing.T) {
	with := func(hash string) string {
		return save(t, filepath.Join(t.TempDir(), "model"), views{"w": floats(1)}, map[string]string{"format": "pt", "hash": hash})
	}
	if got := cooked(t, recipe{inputs: []string{with("a"), with("b")}}).shards[0].metadata; !maps.Equal(got, map[string]string{"format": "pt"}) {
		t.Errorf("the metadata is %v", got)
	}
}

func TestAnOutputThatExistsNeedsForce(t *testing.T) {
	paths := saved(t, views{"w": floats(1)}, views{"w": floats(3)})
	r := recipe{output: paths[0], inputs: paths[1:]}
	if err := soup(t.Context(), r, io.Discard); err == nil || !strings.Contains(err.Error(), "-force") {
		t.Errorf("got error %v", err)
	}
	cooked(t, recipe{inputs: paths[:1]}).has(t, views{"w": floats(1)})
	if r.force = true; soup(t.Context(), r, io.Discard) != nil {
		t.Error("-force does not replace the output")
	}
	cooked(t, recipe{inputs: paths[:1]}).has(t, views{"w": floats(3)})
}

func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_SOUP") != "" {
		main()
		return
	}
	m.Run()
}

// The progress of so many tensors fills a pipe, which holds the command halfway until it is read or closed.
func TestAHangUpOrAClosedPipeLeavesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no such signals")
	}
	input := ramps(t, 10_000, 1, 0)
	for _, hangUp := range []bool{true, false} {
		folder := t.TempDir()
		command := exec.Command(os.Args[0], "-o", filepath.Join(folder, "soup"), input)
		command.Env = append(os.Environ(), "RUN_AS_SOUP=1")
		progress := must(command.StderrPipe())
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		must(io.ReadFull(progress, make([]byte, 1000)))
		if hangUp {
			command.Process.Signal(syscall.SIGHUP)
			io.Copy(io.Discard, progress)
		}
		progress.Close()
		// A hang-up that nohup hides, or one that comes too late, leaves the whole output.
		if err, left := command.Wait(), must(os.ReadDir(folder)); err != nil && len(left) > 0 || err == nil && (len(left) != 1 || left[0].Name() != "soup") {
			t.Errorf("hang-up %t: error %v, and the folder has %v", hangUp, err, left)
		}
	}
}
