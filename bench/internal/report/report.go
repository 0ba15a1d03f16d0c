// Package report writes results: as tables to read, and in Go's benchmark format to keep.
package report

import (
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/klauspost/cpuid/v2"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

// CPU names this machine's processor.
func CPU() string {
	return fmt.Sprintf("%s (family %d, model %d)", cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model)
}

// Machine describes this machine, in the configuration lines of Go's benchmark format.
func Machine(w io.Writer) error {
	cpu := cpuid.CPU
	fmt.Fprintf(w, "goos: %s\ngoarch: %s\npkg: github.com/wavg/wavg/bench\n", runtime.GOOS, runtime.GOARCH)
	fmt.Fprintf(w, "cpu: %s\ncores: %d\n", CPU(), runtime.NumCPU())
	fmt.Fprintf(w, "caches: L1d %s, L2 %s, L3 %s\n", size(cpu.Cache.L1D), size(cpu.Cache.L2), size(cpu.Cache.L3))
	_, err := fmt.Fprintf(w, "paths: %s\ngo: %s\n\n", strings.Join(kernels.Paths(), ", "), runtime.Version())
	return err
}

func size(bytes int) string {
	if bytes <= 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// Benchmark writes one result in Go's benchmark format. People keep these lines: names and units must stay as they are.
func Benchmark(w io.Writer, c *workload.Contender) error {
	_, err := fmt.Fprintf(w, "Benchmark%s/%s/threads=%d/path=%s\t%d\t%.1f ns/op\t%.4g ns/elem\t%.2g error\n",
		c.Case.Kernel.Name, strings.Join(c.Case.Description(), "/"), c.Threads, strings.ReplaceAll(c.Name, " ", "_"),
		c.Calls, c.Nanoseconds, c.PerElement(), c.Error)
	return err
}

// Table is a Markdown table with its columns aligned.
type Table struct{ w *tabwriter.Writer }

// NewTable starts a table. Nothing reaches w before Flush.
func NewTable(w io.Writer, headings ...string) Table {
	t := Table{tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)}
	t.Row(headings...)
	fmt.Fprintf(t.w, "%s|\n", strings.Repeat("| ---\t", len(headings)))
	return t
}

// Row adds a row.
func (t Table) Row(cells ...string) { fmt.Fprintf(t.w, "| %s\t|\n", strings.Join(cells, "\t| ")) }

// Flush writes the table, and an empty line.
func (t Table) Flush() error {
	fmt.Fprintln(t.w)
	return t.w.Flush()
}

// Figure writes x to three significant digits, with no exponent.
func Figure(x float64) string {
	return strconv.FormatFloat(x, 'f', min(9, max(0, 2-int(math.Floor(math.Log10(max(x, 1e-9)))))), 64)
}

// Ratio writes a speed-up.
func Ratio(x float64) string { return Figure(x) + "×" }

// Share writes how near a contender comes to a limit, which may be nil.
func Share(c, limit *workload.Contender) string {
	if limit == nil {
		return ""
	}
	return fmt.Sprintf("%.0f%%", 100*limit.Nanoseconds/c.Nanoseconds)
}

// SpeedUp writes a contender's speed-up over another, which may be nil.
func SpeedUp(c, other *workload.Contender) string {
	if other == nil {
		return ""
	}
	return Ratio(other.Nanoseconds / c.Nanoseconds)
}

// Error writes a contender's error.
func Error(c *workload.Contender) string {
	if c.Error == 0 {
		return "0"
	}
	return strings.Replace(fmt.Sprintf("%.0e", c.Error), "e-0", "e-", 1)
}
