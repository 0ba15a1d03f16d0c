package kernels_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
)

func TestPoolingAgreesWithPython(t *testing.T) {
	onBothPackages(t,
		func(t *testing.T, api *poolAPI[float32]) { testPythonAnswers(t, api, 2e-6) },
		func(t *testing.T, api *poolAPI[float64]) { testPythonAnswers(t, api, 1e-14) })
}

func testPythonAnswers[F generic.Float](t *testing.T, api *poolAPI[F], bound float64) {
	var file struct {
		generic.Batch[F]
		Side                 []F
		Keep, IDs            []int
		Gathered, Normalized []float64
		Answers              []struct {
			poolCall
			Source string
			Want   []float64
		}
	}
	text, err := os.ReadFile("testdata/pooling.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &file); err != nil || len(file.Answers) == 0 {
		t.Fatalf("read %d answers: %v", len(file.Answers), err)
	}
	for _, a := range file.Answers {
		t.Run(fmt.Sprint(a.Source, a.poolCall), func(t *testing.T) {
			got := api.call(a.poolCall, nil, nil, file.Masked(generic.MaskOf(file.Keep)), file.Side)
			if a.Func == "Softmax" || a.Func == "SoftArgmax" {
				testkit.AllNear(t, got, a.Want, bound*slices.Max(a.Want), 0)
			} else {
				testkit.AllNear(t, got, a.Want, 0, bound)
			}
		})
	}
	testkit.AllNear(t, api.gatherMean(nil, file.Data, file.Dim, file.IDs, nil), file.Gathered, 0, bound)
	testkit.AllNear(t, api.normalize(nil, file.Data, file.Dim), file.Normalized, 0, bound)
}
