package docs_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"log"
	"math"

	"github.com/wavg/wavg/kernels"
	"github.com/wavg/wavg/kernels/f64"
)

func Example_towardTheMaximum() {
	b := kernels.Vector([]float32{1, 2, 4, 8})
	fmt.Printf("%.2f ", kernels.PowerMean(nil, b, 0))
	fmt.Printf("%.2f ", kernels.Mean(nil, b))
	fmt.Printf("%.2f ", kernels.PowerMean(nil, b, 3))
	fmt.Printf("%.2f ", kernels.LehmerMean(nil, b, 3))
	fmt.Printf("%.2f\n", kernels.SoftmaxMean(nil, b, 1))
	// Output: [2.83] [3.75] [5.27] [6.88] [7.91]
}

func Example_pandasGaps() {
	nan := float32(math.NaN())
	x := []float32{nan, 2, nan, 4, 9}
	b := kernels.Vector(x).Masked(kernels.NotNaN(x))
	fmt.Printf("%.2f\n", kernels.EMA(nil, b, 1-0.4, kernels.Debiased)) // ewm(alpha=0.4, ignore_na=True)
	// Output: [0.00 2.00 2.00 3.25 6.18]
}

func Example_taLibStart() {
	const n = 3
	prices := []float64{2, 4, 9, 1, 5, 7}
	ema := f64.EMAStream{Decay: f64.DecayFromSpan(n), Average: f64.Mean(nil, f64.Vector(prices[:n]))}
	fmt.Println(ema.Smooth(nil, f64.Vector(prices[n:])))
	// Output: [3 4 5.5]
}

func Example_storedSmoother() {
	holt := kernels.Holt{Alpha: 0.5, Beta: 0.25}
	holt.Smooth(nil, kernels.Vector([]float32{12, 15, 14}))
	var saved bytes.Buffer
	if err := gob.NewEncoder(&saved).Encode(holt); err != nil {
		log.Fatal(err)
	}

	var resumed f64.Holt
	if err := gob.NewDecoder(&saved).Decode(&resumed); err != nil {
		log.Fatal(err)
	}
	fmt.Println(resumed.Smooth(nil, f64.Vector([]float64{19})))
	// Output: [18.75]
}

func Example_gonum() {
	// For a *mat.Dense d, or a Slice of one: m := d.RawMatrix().
	m := struct {
		Rows, Cols, Stride int
		Data               []float64
	}{3, 2, 3, []float64{1, 10, 0, 2, 20, 0, 6, 30}}
	columns := f64.Batch{Data: m.Data, Count: 1, Len: m.Rows, Dim: m.Stride}.Channels(0, m.Cols)
	variances := make([]float64, m.Cols)
	fmt.Println(f64.MeanVariance(nil, variances, columns, nil, 1), variances)
	// Output: [3 20] [7 100]
}
