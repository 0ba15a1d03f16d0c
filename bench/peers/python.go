package main

import (
	"bufio"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

const pythonPackages = "torch, numpy, pandas, polars, ta-lib, bottleneck and statsmodels"

//go:embed python/*.py
var scripts embed.FS

// withoutAVX512 holds Python's libraries to AVX2, for when the kernels are held to it.
var withoutAVX512 = []string{
	"ATEN_CPU_CAPABILITY=avx2", "FBGEMM_ENABLE_INSTRUCTIONS=AVX2", "MKL_ENABLE_INSTRUCTIONS=AVX2", "ONEDNN_MAX_CPU_ISA=AVX2",
	"OPENBLAS_CORETYPE=Haswell", "NPY_DISABLE_CPU_FEATURES=X86_V4 AVX512_ICL AVX512_SPR",
}

// python is a running python/__main__.py. It stays alive so that its samples can alternate with Go's.
// Requests and replies are lines of JSON, each followed by the raw arrays that it announces.
type python struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	versions string
	failure  error // the first error of a timer
}

func startPython(interpreter string) (*python, error) {
	folder, err := os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder) // Python has loaded every script before it first replies
	if err := os.CopyFS(folder, scripts); err != nil {
		return nil, err
	}
	p := &python{cmd: exec.Command(interpreter, filepath.Join(folder, "python"))}
	p.cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "POLARS_MAX_THREADS=1")
	if kernels.Paths()[0] == "avx2" {
		p.cmd.Env = append(p.cmd.Env, withoutAVX512...)
	}
	p.cmd.Stderr = os.Stderr
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies = bufio.NewReader(replies)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	return p, p.read(&p.versions)
}

func (p *python) stop() error { return errors.Join(p.failure, p.requests.Close(), p.cmd.Wait()) }

func (p *python) read(reply any) error {
	line, err := p.replies.ReadBytes('\n')
	if err != nil {
		return fmt.Errorf("no reply from Python, which needs %s: %w", pythonPackages, err)
	}
	return json.Unmarshal(line, reply)
}

// array announces one slice of a job.
type array struct {
	Name, Type string
	Bytes      int
	values     any
}

// arraysOf lists the exported slices of numbers in a struct, and empties those that are named.
func arraysOf(data any, unneeded ...string) (arrays []array) {
	v := reflect.ValueOf(data)
	for i := range v.NumField() {
		field, values := v.Type().Field(i), v.Field(i)
		if !field.IsExported() || values.Kind() != reflect.Slice || binary.Size(reflect.Zero(field.Type.Elem()).Interface()) <= 0 {
			continue
		}
		if slices.Contains(unneeded, field.Name) {
			values = values.Slice(0, 0)
		}
		arrays = append(arrays, array{field.Name, field.Type.Elem().Kind().String(), binary.Size(values.Interface()), values.Interface()})
	}
	return arrays
}

// enterPython sends the job's data, and checks the result of each contender that Python has for it.
func enterPython[F float](p *python, job *workload.JobIn[F]) (all contenders, err error) {
	job.Reset()
	var copies []string // plain copies of what is stored in another form
	if job.Stored.Floats == nil {
		copies = []string{"X", "Table"}
	} else if job.TableRows > 0 {
		copies = []string{"X"}
	}
	arrays := append(arraysOf(*job.Data, copies...), arraysOf(job.Stored, "Floats")...)
	request := struct {
		workload.Case
		Name                         string
		Arrays                       []array
		Decay, SeriesDecay, HalfLife float64
		Step                         int
		Adam                         kernels.AdamConfig
	}{job.Case, job.Kernel.Name, arrays, workload.Decay, workload.SeriesDecay, workload.HalfLife, workload.Step, workload.Adam}
	if err := json.NewEncoder(p.requests).Encode(request); err != nil {
		return nil, err
	}
	for _, array := range arrays {
		if err := binary.Write(p.requests, binary.NativeEndian, array.values); err != nil {
			return nil, err
		}
	}
	var results []struct {
		Name   string
		Values int
	}
	if err := p.read(&results); err != nil {
		return nil, err
	}
	for i, result := range results {
		got := make([]F, result.Values)
		if err := binary.Read(p.replies, binary.NativeEndian, got); err != nil {
			return nil, err
		}
		all = append(all, &workload.Contender{Case: job.Case, Name: result.Name, Threads: 1, Error: job.Error(got), Timer: func(n int) time.Duration {
			took := time.Hour // ends the calibration if Python has died
			_, err := fmt.Fprintf(p.requests, "[%d, %d]\n", i, n)
			if err = errors.Join(err, p.read(&took)); p.failure == nil {
				p.failure = err
			}
			return took
		}})
	}
	return all, nil
}
