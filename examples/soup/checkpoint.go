package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

// A checkpoint is the tensors of one file, or of the shards that an index names.
type checkpoint struct {
	path      string // as it was given
	folder    string // empty if that is a safetensors file
	indexName string // empty if there is no index
	shards    []*file
	tensors   map[string]safetensors.TensorView
}

// An index is the content of model.safetensors.index.json.
type index struct {
	Metadata  map[string]any    `json:"metadata"`
	WeightMap map[string]string `json:"weight_map"` // the shard of each tensor
}

func openCheckpoint(path string) (c *checkpoint, err error) {
	c = &checkpoint{path: path, tensors: map[string]safetensors.TensorView{}}
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.IsDir() {
		c.folder = path
		if path, err = weightsIn(c.folder); err != nil {
			return nil, err
		}
	}
	if strings.HasSuffix(path, ".json") {
		c.folder, c.indexName = filepath.Dir(path), filepath.Base(path)
		err = c.addShardsOf(path)
	} else {
		_, err = c.addShard(path)
	}
	if err != nil {
		unmap(c.shards)
		return nil, err
	}
	return c, nil
}

// weightsIn finds the file that transformers would load from a folder, or else its only index or safetensors file.
func weightsIn(folder string) (string, error) {
	for _, pattern := range []string{"model.safetensors", "model.safetensors.index.json", "*.safetensors.index.json", "*.safetensors"} {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are valid
		if len(names) > 1 {
			return "", fmt.Errorf("%s has %s, and no model.safetensors.index.json; name the file to read", folder, strings.Join(names, ", "))
		} else if len(names) == 1 {
			return filepath.Join(folder, names[0]), nil
		}
	}
	return "", fmt.Errorf("%s has no safetensors file; soup reads no other format", folder)
}

func (c *checkpoint) addShardsOf(indexPath string) error {
	text, err := os.ReadFile(indexPath)
	if err != nil {
		return err
	}
	var content index
	if err := json.Unmarshal(text, &content); err != nil {
		return fmt.Errorf("%s is not an index in JSON, as UTF-8 with no byte order mark: %w", indexPath, err)
	} else if len(content.WeightMap) == 0 {
		return fmt.Errorf("%s is not an index: it has no weight_map", indexPath)
	}
	shards := map[string]*file{}
	for _, tensor := range slices.Sorted(maps.Keys(content.WeightMap)) {
		name := content.WeightMap[tensor]
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%s names the shard %q, which is outside its folder", indexPath, name)
		}
		path := filepath.Join(c.folder, name)
		if shards[path] == nil {
			if shards[path], err = c.addShard(path); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s names the shard %q, which is missing", indexPath, name)
			} else if err != nil {
				return err
			}
		}
		if _, ok := shards[path].Tensor(tensor); !ok {
			return fmt.Errorf("%s puts tensor %q in %s, which does not have it", indexPath, tensor, name)
		}
	}
	return nil
}

func (c *checkpoint) addShard(path string) (*file, error) {
	shard, err := openFile(path)
	if err != nil {
		return nil, err
	}
	c.shards = append(c.shards, shard)
	for _, t := range shard.Tensors() {
		if _, twice := c.tensors[t.Name]; twice {
			return nil, fmt.Errorf("tensor %q is in two shards of %s", t.Name, c.path)
		}
		c.tensors[t.Name] = t.TensorView
	}
	return shard, nil
}
