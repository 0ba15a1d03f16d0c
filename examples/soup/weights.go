package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wavg/wavg/kernels/f64"
)

// shares are the weights of the checkpoints.
func (r recipe) shares() ([]float64, error) {
	weights := slices.Repeat([]float64{1}, len(r.inputs))
	switch {
	case r.weights != "" && r.decay != "":
		return nil, errors.New("give -weights or -decay, not both")
	case r.weights != "":
		fields := strings.Split(r.weights, ",")
		if len(fields) != len(weights) {
			return nil, fmt.Errorf("-weights has %d numbers for %d checkpoints", len(fields), len(weights))
		}
		for i, field := range fields {
			weight, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
			if weights[i] = weight; err != nil || !(weight >= 0) {
				return nil, fmt.Errorf("the weight %q is not a number from 0 up", field)
			}
		}
	case r.decay != "":
		decay, err := strconv.ParseFloat(r.decay, 64)
		if err != nil || !(0 <= decay && decay < 1) {
			return nil, fmt.Errorf("-decay is %q, want a number in [0, 1)", r.decay)
		}
		if err := checkOrder(r.inputs); err != nil {
			return nil, err
		}
		for i := range weights {
			if weights[i] = math.Pow(decay, float64(len(weights)-1-i)); i > 0 {
				weights[i] *= 1 - decay
			}
		}
	}
	if sum := total(weights); sum == 0 || math.IsInf(sum, 1) {
		return nil, fmt.Errorf("the weights add up to %v", sum)
	}
	return weights, nil
}

func total(weights []float64) float64 { return f64.Sum(nil, f64.Vector(weights))[0] }

var lastNumber = regexp.MustCompile(`^(.*?)(\d+)(\D*)$`)

// checkOrder refuses numbered checkpoints in the order of a shell's wildcard, which puts step 1000 before step 500.
func checkOrder(paths []string) error {
	for i := 1; i < len(paths) && slices.IsSorted(paths); i++ {
		a, b := lastNumber.FindStringSubmatch(paths[i-1]), lastNumber.FindStringSubmatch(paths[i])
		if a != nil && b != nil && a[1] == b[1] && a[3] == b[3] && len(a[2]) > len(b[2]) {
			return fmt.Errorf("%s comes before %s, as a wildcard sorts them; with -decay, list the oldest first, or use -weights", paths[i-1], paths[i])
		}
	}
	return nil
}
