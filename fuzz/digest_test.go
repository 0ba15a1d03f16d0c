package main

import (
	"encoding/json"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the digests in testdata from this machine's best path")

func TestDigests(t *testing.T) { testDigests(t, denseDigests, len(threadCounts)) }

func TestDigestsOnViews(t *testing.T) { testDigests(t, viewDigests, 1) }

func testDigests(t *testing.T, d digests, turns int) {
	if len(simdPaths()) == 0 {
		t.Skip("no SIMD path")
	}
	t.Parallel()
	recorded, err := d.recorded()
	if err != nil {
		t.Fatal(err)
	}
	if testing.Short() {
		turns = 1
	}
	eachKernel(t, func(t *testing.T, k *kernel) {
		if *update {
			record(t, d, k, recorded)
		}
		if err := d.check(k, recorded, turns); err != nil {
			t.Errorf("%v\nIf the change is meant, run go test ./fuzz -run Digests -update -kernel %v", err, k)
		}
	})
}

// record rewrites the file with a new digest for one kernel.
func record(t *testing.T, d digests, k *kernel, recorded map[string]string) {
	problems := d.problems(k)
	if problems == nil {
		return
	}
	digest, err := k.digest(problems, simdPaths()[0], 0)
	if err != nil {
		t.Fatal(err)
	}
	recorded[k.String()] = digest
	text, err := json.MarshalIndent(recorded, "", "\t")
	if err == nil {
		err = os.WriteFile(d.file, append(text, '\n'), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
