package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the digests in testdata from this machine's best path")

var threadCounts = []int{1, 2, 7}

// digest hashes the outputs of all the problems, with one NaN standing for every NaN.
// The problems take the thread counts in rotation, so three turns give each problem each count.
func (k *kernel) digest(t *testing.T, problems []*problem, path string, turn int) string {
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli)) // a CPU has instructions for both
	hash := io.MultiWriter(first, second)
	for i, p := range problems {
		got, err := k.on(path, threadCounts[(i+turn)%len(threadCounts)], p, onHeap(uint64(turn)))
		if err != nil {
			t.Fatalf("%v\n\t%v", err, p)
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
	return fmt.Sprintf("%08x%08x", first.Sum32(), second.Sum32())
}

// opposedPairs has two huge values in each row, which cancel. What they absorb before that shows the order of float64 additions.
func (k *kernel) opposedPairs() *problem {
	p := k.problem(recipe{count: 24, length: 230, dim: 1, values: positive})
	for row := range slices.Chunk(p.x, p.length) {
		row[p.random.IntN(len(row))], row[p.random.IntN(len(row))] = 0x1p70, -0x1p70
	}
	return p
}

// TestDigests holds every SIMD path of every architecture to the same bits.
func TestDigests(t *testing.T) {
	testDigests(t, "testdata/digests.json", len(threadCounts), func(k *kernel) []*problem {
		return append([]*problem{k.opposedPairs()}, k.problems(slices.Concat(seeds(4), borders(), k.rarePowers()))...)
	})
}

func TestDigestsOnViews(t *testing.T) {
	testDigests(t, "testdata/view-digests.json", 1, func(k *kernel) []*problem {
		return k.problems(k.onViews(append(seeds(2)[:2*len(seedShapes)], viewBorders()...), 30))
	})
}

func (k *kernel) problems(recipes []recipe) (all []*problem) {
	for _, r := range recipes {
		all = append(all, k.problem(r))
	}
	return all
}

// testDigests gives the best path so many turns. The others, which share its way of dividing work among threads, get one.
func testDigests(t *testing.T, digestFile string, turns int, problemsOf func(*kernel) []*problem) {
	if len(simdPaths()) == 0 {
		t.Skip("no SIMD path")
	}
	t.Parallel()
	digests := map[string]string{}
	text, err := os.ReadFile(digestFile)
	if err == nil {
		err = json.Unmarshal(text, &digests)
	}
	if err != nil && !*update {
		t.Fatal(err)
	}
	if testing.Short() {
		turns = 1
	}
	eachKernel(t, func(t *testing.T, k *kernel) {
		problems := problemsOf(k)
		if problems == nil {
			return
		}
		if *update {
			digests[k.name] = k.digest(t, problems, simdPaths()[0], 0)
		}
		for i, path := range simdPaths() {
			for turn := i; turn == i || i == 0 && turn < turns; turn++ {
				if got := k.digest(t, problems, path, turn); got != digests[k.name] {
					t.Errorf("%s gives %s in turn %d, want %s; if the change is meant, run go test ./fuzz -run Digests -update",
						path, got, turn, digests[k.name])
				}
			}
		}
	})
	if *update {
		if text, err = json.MarshalIndent(digests, "", "\t"); err == nil {
			err = os.WriteFile(digestFile, append(text, '\n'), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
