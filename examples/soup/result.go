package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

// A result is the average, which is worked out while it is written.
type result struct {
	mixer    *mixer
	tensors  map[string]tensor
	metadata map[string]string
}

// writeShard writes the tensors that one of the first checkpoint's files has.
func (r result) writeShard(ctx context.Context, path string, like *file) error {
	views := map[string]safetensors.View{}
	for _, name := range like.Names() {
		views[name] = lazyTensor{r.tensors[name], r.mixer}
	}
	return writeFile(ctx, path, func(w io.Writer) error { return safetensors.SerializeToWriter(views, r.metadata, w) })
}

// writeFolder writes a folder with the shards, the index and the other files of a checkpoint.
func (r result) writeFolder(ctx context.Context, folder string, like *checkpoint) error {
	if err := copyConfig(ctx, folder, like.folder, r.mixer.progress); err != nil {
		return err
	}
	shardOf, size := map[string]string{}, uint64(0)
	for _, shard := range like.shards {
		name, err := filepath.Rel(like.folder, shard.path)
		if err == nil {
			err = r.writeShard(ctx, filepath.Join(folder, name), shard)
		}
		if err != nil {
			return err
		}
		for _, tensor := range shard.Names() {
			shardOf[tensor], size = filepath.ToSlash(name), size+r.tensors[tensor].DataLen()
		}
	}
	if like.indexName == "" {
		return nil
	}
	return writeFile(ctx, filepath.Join(folder, like.indexName), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(index{map[string]any{"total_size": size}, shardOf})
	})
}

// trained matches the files that training changes: weights in any format, their indexes, and the state of the trainer.
var trained = regexp.MustCompile(`\.(safetensors|bin|pt|pth|ckpt|h5|msgpack|onnx|onnx_data|gguf|ot|npz)(\.index\.json)?$|^trainer_state\.json$|tfevents`)

// copyConfig copies the files of a folder that training does not change. It leaves out a folder within that has any others.
func copyConfig(ctx context.Context, to, from string, progress io.Writer) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		inner, _ := os.ReadDir(source) // nothing, for a file
		switch {
		case strings.HasPrefix(entry.Name(), ".") || isTrained(entry):
		case slices.ContainsFunc(inner, isTrained) || inner != nil && !entry.IsDir():
			fmt.Fprintf(progress, "leaving out %s, which is a link or has weights of its own\n", source)
		case entry.IsDir():
			err = copyConfig(ctx, target, source, progress)
		default:
			err = copyFile(ctx, target, source)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isTrained(entry os.DirEntry) bool { return trained.MatchString(entry.Name()) }

func copyFile(ctx context.Context, to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeFile(ctx, to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// writeFile makes a file and its folder. Its writer fails once the context is done.
func writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return errors.Join(write(interruptible{ctx, f}), f.Sync())
}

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
