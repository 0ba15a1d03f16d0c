package main

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

func Example() {
	main()
	// Output:
	// Similarity to "rain is falling on the city"
	//     mean  attend   probe  powers  packed   table   short    int8
	//     1.00    1.00    1.00    1.00    1.00    1.00    1.00    1.00  rain is falling on the city
	//     0.77    0.59    0.86    0.84    0.77    0.77    0.82    0.77  the rain falls on the old city tonight
	//     0.32    0.13    0.38    0.59    0.32    0.32    0.42    0.32  a city in the sun
	//    -0.01   -0.01    0.03    0.23   -0.01   -0.01    0.01   -0.01  gradients vanish
	// Similarity of each chunk to "gradients vanish"
	// -0.04  rain is falling on the city the
	// -0.08  city the rain falls on the old
	// -0.15  the old city tonight a city in
	//  0.51  city in the sun gradients vanish
}

func TestProbeHeadIsTorchs(t *testing.T) {
	var file struct {
		kernels.Batch
		Heads                                               int
		Keep                                                []int
		Probe, InWeight, InBias, OutWeight, OutBias, Output []float32
	}
	text, err := os.ReadFile("../../kernels/testdata/probe.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &file); err != nil || len(file.Output) == 0 {
		t.Fatalf("read %d outputs: %v", len(file.Output), err)
	}
	dim := file.Dim
	in := func(part int) linear {
		return linear{file.InWeight[part*dim*dim:][:dim*dim], file.InBias[part*dim:][:dim]}
	}
	head := foldProbe(file.Probe, file.Heads, in(0), in(1), in(2), linear{file.OutWeight, file.OutBias})
	testkit.AllNear(t, head.pool(file.Masked(kernels.MaskOf(file.Keep))), kernels.Normalize(nil, file.Output, dim), 1e-6, 0)
}
