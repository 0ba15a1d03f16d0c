package workload

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wavg/wavg/bench/internal/option"
)

// Setting is a field of a Case. Its name is a flag of the benchmark, and a key in the names of results.
type Setting struct {
	Name, Usage string
	Parse       func(text string) (change func(*Case), err error)

	value func(Case) (value any, shown bool)
}

// Settings are in the order of the names of results, which people keep: add new ones at the end, and show them only when they are used.
var Settings = []Setting{
	setting("p", "exponents of the power means (default 2.5)", option.Within(math.Inf(-1), math.Inf(1)),
		func(c *Case) *float64 { return &c.P }, func(c Case) bool { return c.Kernel.is(powered) }),
	setting("temperature", "temperatures of the softmax kernels (default 1)", option.Within(0, math.Inf(1)),
		func(c *Case) *float64 { return &c.Temperature }, func(c Case) bool { return c.Kernel.is(tempered) && c.Temperature != 1 }),
	setting("window", "windows of the moving statistics (default 20)", option.AtLeast(1),
		func(c *Case) *int { return &c.Window }, nil),
	choice("mask", "masks", "none", maskings, func(c *Case) *Masking { return &c.Mask }),
	setting("zeros", "shares of the input that are zero (default 0)", option.Within(0, 1),
		func(c *Case) *float64 { return &c.Zeros }, nil),
	setting("offset", "elements by which slices are misaligned (default 0)", option.AtLeast(0),
		func(c *Case) *int { return &c.Offset }, nil),
	choice("type", "types", "float32", storedTypes, func(c *Case) *Stored { return &c.Type }),
	setting("table", "rows of a table, in which each item looks up a bag of Len ids (default each case's own)", option.AtLeast(0),
		func(c *Case) *int { return &c.TableRows }, nil),
	setting("block", "numbers of int8 values that share a scale; 0 is a vector (default each case's own)", option.AtLeast(0),
		func(c *Case) *int { return &c.Block }, nil),
	setting("stride", "channels stored for a position, of which Channels takes the first Dim; 0 is Dim (default each case's own)", option.AtLeast(0),
		func(c *Case) *int { return &c.Stride }, nil),
	setting("heads", "numbers of queries of QueryPool (default each case's own)", option.AtLeast(1),
		func(c *Case) *int { return &c.Heads }, nil),
	choice("values", "kinds of values", "ordinary", Contents, func(c *Case) *Content { return &c.Values }),
}

// setting describes a field. If shown is nil, names show the field unless it is zero.
func setting[T comparable](name, usage string, parse func(string) (T, error), field func(*Case) *T, shown func(Case) bool) Setting {
	return Setting{
		Name: name, Usage: usage,
		Parse: func(text string) (func(*Case), error) {
			value, err := parse(text)
			return func(c *Case) { *field(c) = value }, err
		},
		value: func(c Case) (any, bool) {
			if shown != nil {
				return *field(&c), shown(c)
			}
			var zero T
			return *field(&c), *field(&c) != zero
		},
	}
}

// choice is a setting whose values are words. The word for the empty value is given apart from the others.
func choice[T ~string](name, plural, empty string, others []T, field func(*Case) *T) Setting {
	words := []string{empty}
	for _, other := range others {
		words = append(words, string(other))
	}
	list := strings.Join(words, ", ")
	return setting(name, plural+": "+list+" (default each case's own)", func(text string) (T, error) {
		if text == empty {
			return "", nil
		} else if !slices.Contains(words, text) {
			return "", fmt.Errorf("the %s are %s", plural, list)
		}
		return T(text), nil
	}, field, nil)
}
