package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/wavg/wavg/kernels/f64"
)

// fixtures names files that testdata/make.py wrote.
func fixtures(names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join("testdata", name+".safetensors"))
	}
	return paths
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *file {
	c := must(openFile(path))
	t.Cleanup(func() { c.mapping.Unmap() })
	return c
}

func widened(v safetensors.TensorView) []float64 {
	t := tensor{parts: []safetensors.TensorView{v}}
	return f64.First(nil, stack(t, 0, t.values()))
}

func TestTheAverageIsTorchs(t *testing.T) {
	// Only a float32 result may differ, in its last bit.
	for _, names := range []string{"f16+bf16+f32", "bf16+f64", "f16"} {
		output := filepath.Join(t.TempDir(), "soup")
		var progress strings.Builder
		if err := soup(t.Context(), recipe{output: output, inputs: fixtures(strings.Split(names, "+")...)}, &progress); err != nil {
			t.Fatal(err)
		}
		got, want := open(t, output), open(t, fixtures(names)[0])
		if got.Len() != want.Len() || !maps.Equal(got.metadata, want.metadata) || !strings.Contains(progress.String(), "100% 10/10") {
			t.Errorf("%s: tensors %v, metadata %v, progress\n%s", names, got.Names(), got.metadata, &progress)
		}
		for _, named := range want.Tensors() {
			w := named.TensorView
			g, _ := got.Tensor(named.Name)
			if g.DType() != w.DType() || !slices.Equal(g.Shape(), w.Shape()) {
				t.Fatalf("%s: %s is %v %v, want %v %v", names, named.Name, g.DType(), g.Shape(), w.DType(), w.Shape())
			}
			near := func(g, w float64) bool { return math.Abs(g-w) <= 1.2e-7*math.Abs(w) }
			if !bytes.Equal(g.Data(), w.Data()) && (w.DType() != safetensors.F32 || !slices.EqualFunc(widened(g), widened(w), near)) {
				t.Errorf("%s: %s is % x, want % x", names, named.Name, g.Data(), w.Data())
			}
		}
	}
}

// ramps writes a checkpoint of some float32 tensors, each of which counts up from start.
func ramps(t *testing.T, tensors, length int, start float32) string {
	x := make([]float32, length)
	for i := range x {
		x[i] = start + float32(i)
	}
	views := map[string]safetensors.TensorView{}
	for i := range tensors {
		views[fmt.Sprint(i)] = must(safetensors.NewTensorView(safetensors.F32, []uint64{uint64(length)}, must(binary.Append(nil, binary.LittleEndian, x))))
	}
	path := filepath.Join(t.TempDir(), "ramps")
	if err := os.WriteFile(path, must(safetensors.Serialize(views, nil)), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestMemoryIsThatOfOneTensor(t *testing.T) {
	const tensors, length = 16, 3*blockSize + 5
	inputs, output := []string{ramps(t, tensors, length, 0), ramps(t, tensors, length, 2)}, filepath.Join(t.TempDir(), "soup")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if err := soup(t.Context(), recipe{output: output, inputs: inputs}, io.Discard); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 4*length+2<<20 {
		t.Errorf("%d bytes were allocated for tensors of %d", used, 4*length)
	}
	if !bytes.Equal(must(os.ReadFile(output)), must(os.ReadFile(ramps(t, tensors, length, 1)))) {
		t.Error("the average of ramps from 0 and from 2 is not the ramp from 1")
	}
}

// fails runs soup over an older output, which must stay as it is and alone in its folder.
func fails(t *testing.T, ctx context.Context, inputs []string, progress io.Writer, want string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "soup")
	if err := os.WriteFile(output, []byte("older"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := soup(ctx, recipe{output: output, force: true, inputs: inputs}, progress); err == nil || !strings.Contains(filepath.ToSlash(err.Error()), want) {
		t.Errorf("%v: got error %v, want %s", inputs, err, want)
	}
	if left := must(os.ReadDir(filepath.Dir(output))); len(left) != 1 || string(must(os.ReadFile(output))) != "older" {
		t.Errorf("%v: the failed run changed the output, or left files: %v", inputs, left)
	}
}

func TestFilesThatDisagreeAreNamed(t *testing.T) {
	for names, want := range map[string]string{
		"f16 missing":    `tensor "linear.bias" is in testdata/f16.safetensors but missing from testdata/missing.safetensors`,
		"missing f16":    `tensor "linear.bias" is in testdata/f16.safetensors but missing from testdata/missing.safetensors`,
		"f16 transposed": `tensor "linear.weight" has shape [5 19] in testdata/f16.safetensors but [19 5] in testdata/transposed.safetensors`,
		"f16 quantised":  `tensor "linear.bias" is F16 in testdata/f16.safetensors but I8 in testdata/quantised.safetensors`,
		"f16 f8":         `"F8_E4M3"`,
		"f16 absent":     "testdata/absent.safetensors",
	} {
		fails(t, t.Context(), fixtures(strings.Fields(names)...), io.Discard, want)
	}
}

func TestATruncatedFileIsNamed(t *testing.T) {
	whole, path := must(os.ReadFile(fixtures("f32")[0])), filepath.Join(t.TempDir(), "cut")
	for _, size := range []int{0, 5, 100, len(whole) - 1} {
		if err := os.WriteFile(path, whole[:size], 0o644); err != nil {
			t.Fatal(err)
		}
		fails(t, t.Context(), append(fixtures("f16"), path), io.Discard, "/cut is ")
	}
}

// onProgress runs each time that a tensor is begun.
type onProgress func()

func (f onProgress) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestARunThatStopsHalfwayLeavesNothing(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	fails(t, ctx, fixtures("f16", "f32"), onProgress(interrupt), "interrupted")

	if runtime.GOOS != "windows" { // which lets nobody truncate a mapped file
		path := ramps(t, 1, blockSize, 0)
		fails(t, t.Context(), []string{path, ramps(t, 1, blockSize, 1)}, onProgress(func() { os.Truncate(path, 100) }), "/ramps was truncated")
	}
}

func TestABadOutputIsRefused(t *testing.T) {
	input := ramps(t, 1, 3, 0)
	for output, want := range map[string]string{
		input: "also an input", filepath.Dir(input): "not a plain file", filepath.Join(t.TempDir(), "absent", "soup"): "cannot create",
	} {
		if err := soup(t.Context(), recipe{output: output, force: true, inputs: []string{input}}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v", output, err)
		}
	}
}
