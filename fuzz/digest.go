package main

import (
	"embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
)

//go:embed testdata/digests.json testdata/view-digests.json
var digestFiles embed.FS

// digests are the hashes, by kernel, that every SIMD path of every architecture must give for some fixed problems.
type digests struct {
	file     string
	problems func(*kernel) []*problem
}

var (
	denseDigests = digests{"testdata/digests.json", func(k *kernel) []*problem {
		return append([]*problem{k.opposedPairs()}, k.problems(slices.Concat(seeds(4), borders(), k.rarePowers(), k.extremes()))...)
	}}
	viewDigests = digests{"testdata/view-digests.json", func(k *kernel) []*problem {
		return k.problems(k.onViews(append(seeds(2)[:2*len(seedShapes)], viewBorders()...), 30))
	}}
)

// opposedPairs has two huge values in each row, which cancel. What they absorb before that shows the order of float64 additions.
func (k *kernel) opposedPairs() *problem {
	p := k.problem(recipe{count: 24, length: 230, dim: 1, values: positive})
	for row := range slices.Chunk(p.x, p.length) {
		row[p.random.IntN(len(row))], row[p.random.IntN(len(row))] = 0x1p70, -0x1p70
	}
	return p
}

func (d digests) recorded() (byKernel map[string]string, err error) {
	text, err := digestFiles.ReadFile(d.file)
	if err == nil {
		err = json.Unmarshal(text, &byKernel)
	}
	return byKernel, err
}

// checkRecorded is check with the digests of the file, and one turn.
func (d digests) checkRecorded(k *kernel) error {
	recorded, err := d.recorded()
	if err != nil {
		return err
	}
	return d.check(k, recorded, 1)
}

// check compares each SIMD path with the recorded digest.
// The best path gets so many turns. The others, which share its way of dividing work among threads, get one.
func (d digests) check(k *kernel, recorded map[string]string, turns int) error {
	if len(simdPaths()) == 0 {
		return nil
	}
	problems := d.problems(k)
	if problems == nil {
		return nil
	}
	for i, path := range simdPaths() {
		for turn := i; turn == i || i == 0 && turn < turns; turn++ {
			got, err := k.digest(problems, path, turn)
			if err != nil {
				return err
			}
			if want := recorded[k.String()]; got != want {
				return fmt.Errorf("%v on path %s: the digest is %s in turn %d, but %s has %q", k, path, got, turn, d.file, want)
			}
		}
	}
	return nil
}

var threadCounts = []int{1, 2, 7}

// digest hashes the outputs of all the problems, with one NaN standing for every NaN.
// The problems take the thread counts in rotation, so three turns give each problem each count.
func (k *kernel) digest(problems []*problem, path string, turn int) (string, error) {
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli)) // a CPU has instructions for both
	hash := io.MultiWriter(first, second)
	for i, p := range problems {
		got, err := k.on(path, threadCounts[(i+turn)%len(threadCounts)], p, onHeap(uint64(turn)))
		if err != nil {
			return "", fmt.Errorf("%v on path %s: %w\n\t%v", k, path, err, p)
		}
		for _, output := range got {
			for i, v := range output {
				if math.IsNaN(v) {
					output[i] = nan
				}
			}
			hash.Write(bytesOf(output))
		}
	}
	return fmt.Sprintf("%08x%08x", first.Sum32(), second.Sum32()), nil
}
