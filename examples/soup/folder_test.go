package main

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const indexName = "model.safetensors.index.json"

func write(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := writeFile(t.Context(), filepath.Join(folder, name), func(w io.Writer) error { _, err := io.WriteString(w, text); return err }); err != nil {
		t.Fatal(err)
	}
}

// sharded writes a folder with a shard for each set of tensors, and their index.
func sharded(t *testing.T, shards ...views) string {
	folder, content := t.TempDir(), index{WeightMap: map[string]string{}}
	for i, tensors := range shards {
		name := fmt.Sprintf("model-%d.safetensors", i+1)
		save(t, filepath.Join(folder, name), tensors, map[string]string{"format": "pt"})
		for tensor := range tensors {
			content.WeightMap[tensor] = name
		}
	}
	write(t, folder, indexName, string(must(json.Marshal(content))))
	return folder
}

func TestAFolderIsLaidOutLikeTheFirst(t *testing.T) {
	first := sharded(t, views{"a": floats(1), "b": floats(2)}, views{"c": floats(3, 3)})
	for _, name := range []string{"config.json", "tokenizer.model", "1_Pooling/config.json", "optimizer.pt", "pytorch_model.bin", "checkpoint-5/model.safetensors", "checkpoint-5/config.json"} {
		write(t, first, name, name)
	}
	second := filepath.Join(sharded(t, views{"a": floats(2)}, views{"b": floats(4), "c": floats(6, 0)}), indexName)
	third := filepath.Dir(saved(t, views{"a": floats(6), "b": floats(0), "c": floats(0, 0)})[0])
	got := cooked(t, recipe{inputs: []string{first, second, third}})
	got.has(t, views{"a": floats(3), "b": floats(2), "c": floats(3, 1)})

	var names []string
	fs.WalkDir(os.DirFS(got.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if want := []string{"1_Pooling/config.json", "config.json", "model-1.safetensors", "model-2.safetensors", indexName, "tokenizer.model"}; !slices.Equal(names, want) {
		t.Errorf("the folder has %v, want %v", names, want)
	}
	if text := string(must(os.ReadFile(filepath.Join(got.folder, indexName)))); !strings.Contains(text, `"total_size": 16`) || !strings.Contains(text, `"b": "model-1.safetensors"`) {
		t.Errorf("the index is %s", text)
	}
}

func TestABadIndexIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		`{"weight_map": {"a": "model-7.safetensors"}}`:    `names the shard "model-7.safetensors", which is missing`,
		`{"weight_map": {"a": "../model-1.safetensors"}}`: "which is outside its folder",
		`{"weight_map": {"a": "/model-1.safetensors"}}`:   "which is outside its folder",
		`{"weight_map": {"z": "model-1.safetensors"}}`:    `puts tensor "z" in model-1.safetensors, which does not have it`,
		`{"model_type": "bert"}`:                          "it has no weight_map",
		`{"weight_map": `:                                 "is not an index in JSON",
	} {
		folder := sharded(t, views{"a": floats(1)})
		write(t, folder, indexName, text)
		fails(t, t.Context(), []string{folder}, io.Discard, want)
	}
	fails(t, t.Context(), []string{t.TempDir()}, io.Discard, "has no safetensors file")
	fails(t, t.Context(), []string{sharded(t, views{"a": floats(1), "b": floats(1)}, views{"a": floats(1)})}, io.Discard, "is in two shards")
}

func TestWeightsAndDecay(t *testing.T) {
	inputs := saved(t, views{"w": floats(8)}, views{"w": floats(16)}, views{"w": floats(32)})
	cooked(t, recipe{inputs: inputs, weights: "3, 0, 1"}).has(t, views{"w": floats(14)})
	cooked(t, recipe{inputs: inputs, decay: "0.75"}).has(t, views{"w": floats(15.5)}) // 8, then 10, then 15.5
	for want, r := range map[string]recipe{
		"2 numbers for 3":     {inputs: inputs, weights: "1,2"},
		`the weight "-1"`:     {inputs: inputs, weights: "1,-1,1"},
		"add up to 0":         {inputs: inputs, weights: "0,0,0"},
		"not both":            {inputs: inputs, weights: "1,1,1", decay: "0.5"},
		"want a number in [0": {inputs: inputs, decay: "1"},
		"as a wildcard sorts": {inputs: []string{"run/step-1000", "run/step-1500", "run/step-500"}, decay: "0.5"},
	} {
		if _, err := r.shares(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %s", err, want)
		}
	}
}
