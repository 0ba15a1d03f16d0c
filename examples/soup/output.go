package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// checkOutput refuses to replace anything but a plain file, and that only if it is asked to.
// With its name forgotten, soup -o *.safetensors would otherwise write over a checkpoint.
func checkOutput(output string, force bool) error {
	existing, err := os.Lstat(output)
	switch {
	case err != nil:
		return nil // writeWhole reports what keeps it from being made
	case !existing.Mode().IsRegular():
		return fmt.Errorf("the output %s exists, and is not a plain file; choose another name, or remove it", output)
	case !force:
		return fmt.Errorf("the output %s exists; choose another name, or replace it with -force", output)
	}
	return nil
}

// checkApart refuses an output that is one of the inputs, as in a second run on *.safetensors.
func checkApart(output string, inputs []*file) error {
	existing, err := os.Stat(output)
	for i := 0; err == nil && i < len(inputs); i++ {
		if input, err := os.Stat(inputs[i].path); err == nil && os.SameFile(input, existing) {
			return fmt.Errorf("the output %s is also an input", output)
		}
	}
	return nil
}

// writeWhole has write make a file or a folder at another path, and then moves that to output. If anything fails, nothing is left.
func writeWhole(output string, write func(path string) error) error {
	output = filepath.Clean(output)
	workshop, err := os.MkdirTemp(filepath.Dir(output), ".soup-")
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", output, errors.Unwrap(err))
	}
	defer os.RemoveAll(workshop)
	partial := filepath.Join(workshop, "partial")
	if err := write(partial); err != nil {
		return fmt.Errorf("%s was not written: %w", output, err)
	}
	return os.Rename(partial, output)
}
