// Package option reads the flags that the benchmark commands share.
package option

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wavg/wavg/kernels"
)

// List defines a flag that takes values separated by commas.
func List[T any](flags *flag.FlagSet, name, usage string, parse func(string) (T, error), values ...T) *[]T {
	flags.Func(name, "`list` of "+usage, func(text string) error {
		values = nil
		for field := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(field))
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		return nil
	})
	return &values
}

// One defines a flag that takes one value.
func One[T any](flags *flag.FlagSet, p *T, name string, value T, usage string, parse func(string) (T, error)) {
	*p = value
	flags.Func(name, fmt.Sprintf("%s (default %v)", usage, value), func(text string) (err error) {
		*p, err = parse(text)
		return err
	})
}

// Path reads the name of a path that this machine has.
func Path(name string) (string, error) {
	if !slices.Contains(kernels.Paths(), name) {
		return "", fmt.Errorf("this machine's paths are %s", strings.Join(kernels.Paths(), ", "))
	}
	return name, nil
}

// AtLeast reads a whole number.
func AtLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil || int(n) < least {
			return 0, fmt.Errorf("want a whole number from %d to %d", least, math.MaxInt32)
		}
		return int(n), nil
	}
}

// Within reads a number.
func Within(low, high float64) func(string) (float64, error) {
	return func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !(low <= x && x <= high) {
			return 0, fmt.Errorf("want a number from %g to %g", low, high)
		}
		return x, nil
	}
}

// Duration reads a time above 0.
func Duration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("want a time above 0, such as 80ms")
	}
	return d, nil
}
