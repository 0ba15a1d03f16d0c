package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
)

// checkOutput refuses to replace anything but a plain file, or one of the inputs, as a second run on *.safetensors would.
func checkOutput(output string, inputs []string) error {
	existing, err := os.Stat(output)
	if err != nil {
		return nil // writeWhole reports what keeps the file from being made
	}
	if !existing.Mode().IsRegular() {
		return fmt.Errorf("the output %s is not a plain file", output)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
			return fmt.Errorf("the output %s is also an input", output)
		}
	}
	return nil
}

// writeWhole gives path all that write writes, or leaves it as it was.
func writeWhole(path string, write func(io.Writer) error) error {
	partial, err := os.OpenFile(path+"."+rand.Text()[:8], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot create %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(write(partial), partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return os.Rename(partial.Name(), path)
}
