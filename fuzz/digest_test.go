package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite "+digestFile+" from this machine's best path")

const digestFile = "testdata/digests.json"

// digest hashes the outputs of all the problems, with one NaN standing for every NaN.
func (k *kernel) digest(t *testing.T, problems []*problem, path string, threads int) string {
	hash := sha256.New()
	for _, p := range problems {
		got, err := k.on(path, threads, p, onHeap(uint64(threads)))
		if err != nil {
			t.Fatalf("%v\n\t%v", err, p)
		}
		var bits []byte
		for _, output := range got {
			for _, v := range output {
				if math.IsNaN(v) {
					v = nan
				}
				bits = binary.LittleEndian.AppendUint64(bits, math.Float64bits(v))
			}
		}
		hash.Write(bits)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// TestDigests holds every SIMD path of every architecture to the same bits.
func TestDigests(t *testing.T) {
	if len(simdPaths()) == 0 {
		t.Skip("no SIMD path")
	}
	digests := map[string]string{}
	text, err := os.ReadFile(digestFile)
	if os.IsNotExist(err) && !*update {
		t.Skip("no digests yet")
	}
	if err == nil {
		err = json.Unmarshal(text, &digests)
	}
	if err != nil && !*update {
		t.Fatal(err)
	}
	eachKernel(t, func(t *testing.T, k *kernel) {
		var problems []*problem
		for _, r := range seeds(4) {
			problems = append(problems, k.problem(r))
		}
		if *update {
			digests[k.name] = k.digest(t, problems, simdPaths()[0], 1)
		}
		for _, path := range simdPaths() {
			for _, threads := range []int{1, 2, 7} {
				if got := k.digest(t, problems, path, threads); got != digests[k.name] {
					t.Errorf("%s with %d threads gives %s, want %s; if the change is meant, run go test ./fuzz -run Digests -update",
						path, threads, got, digests[k.name])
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
