package main

import (
	"fmt"
	"maps"
	"os"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

// A file is a mapped safetensors file.
type file struct {
	safetensors.SafeTensors
	path     string
	mapping  mmap.MMap
	metadata map[string]string
}

func openFile(path string) (*file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if info, err := opened.Stat(); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path)
	} else if info.Size() == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	f := &file{path: path}
	if f.mapping, err = mmap.Map(opened, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("cannot map %s: %w", path, err)
	}
	_, header, err := safetensors.ReadMetadata(f.mapping)
	if err == nil {
		f.metadata = header.Metadata()
		f.SafeTensors, err = safetensors.Deserialize(f.mapping)
	}
	if err != nil {
		f.mapping.Unmap()
		return nil, fmt.Errorf("%s is truncated, is not safetensors, or has a type that soup cannot read: %w", path, err)
	}
	return f, nil
}

func unmap(files []*file) {
	for _, f := range files {
		f.mapping.Unmap()
	}
}

// agreedMetadata is what all the files say alike, or nil if that is nothing. The rest, such as a hash, would be untrue of their average.
func agreedMetadata(files []*file) map[string]string {
	agreed := maps.Clone(files[0].metadata)
	for _, f := range files {
		maps.DeleteFunc(agreed, func(key, value string) bool {
			own, ok := f.metadata[key]
			return !ok || own != value
		})
	}
	if len(agreed) == 0 {
		return nil
	}
	return agreed
}

// blameFault, when deferred, turns the memory fault of reading a file that has shrunk since it was mapped into an error.
func blameFault(err *error, files []*file) {
	cause := recover()
	if cause == nil && *err == nil {
		return
	}
	for _, f := range files {
		if info, statErr := os.Stat(f.path); statErr == nil && info.Size() < int64(len(f.mapping)) {
			*err = fmt.Errorf("%s was truncated while it was read", f.path)
			return
		}
	}
	if cause != nil {
		panic(cause)
	}
}
