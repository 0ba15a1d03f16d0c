package main

import (
	"bufio"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
	"github.com/wavg/wavg/kernels"
)

//go:embed contenders.py
var script string

// python is a running contenders.py. It stays alive so that its samples can alternate with Go's.
// Requests and replies are lines of JSON, each followed by the raw arrays that it announces.
type python struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	versions string
	failure  error // the first error of a timer
}

func startPython(interpreter string) (*python, error) {
	p := &python{cmd: exec.Command(interpreter, "-c", script)}
	p.cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "POLARS_MAX_THREADS=1")
	p.cmd.Stderr = os.Stderr
	var err error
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
		return fmt.Errorf("no reply from Python, which needs torch, numpy, pandas, polars and ta-lib: %w", err)
	}
	return json.Unmarshal(line, reply)
}

// enter sends the job's data, and checks the result of each contender that Python has for it.
func (p *python) enter(job *workload.Job) (all contenders, err error) {
	job.Reset()
	arrays := []any{job.X, job.Out, job.Weights, job.Table, job.W, job.Bias, job.V, job.Keep, job.IDs}
	request := struct {
		workload.Case
		Name               string
		Bytes              []int
		Decay, SeriesDecay float64
		Step               int
		Adam               kernels.AdamConfig
	}{job.Case, job.Kernel.Name, nil, workload.Decay, workload.SeriesDecay, workload.Step, workload.Adam}
	for _, array := range arrays {
		request.Bytes = append(request.Bytes, binary.Size(array))
	}
	if err := json.NewEncoder(p.requests).Encode(request); err != nil {
		return nil, err
	}
	for _, array := range arrays {
		if err := binary.Write(p.requests, binary.NativeEndian, array); err != nil {
			return nil, err
		}
	}
	var names []string
	if err := p.read(&names); err != nil {
		return nil, err
	}
	got := make(vector, len(job.Out))
	for i, name := range names {
		if err := binary.Read(p.replies, binary.NativeEndian, got); err != nil {
			return nil, err
		}
		all = append(all, &workload.Contender{Job: job, Name: name, Threads: 1, Error: job.Error(got), Timer: func(n int) time.Duration {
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
