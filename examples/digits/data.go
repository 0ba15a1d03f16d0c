package main

import (
	_ "embed"
	"log"
	"strconv"
	"strings"
)

// The data is E. Alpaydin's Optical Recognition of Handwritten Digits (UCI Machine Learning Repository, 1998),
// as shipped with scikit-learn: on each line 8×8 pixels from 0 to 16, then the label.
//
//go:embed digits.csv
var digitsCSV string

const (
	side     = 8
	patches  = (side - 1) * (side - 1)
	patterns = 1 << 4 // of ink in a patch
)

// An image has an id for each patch that is not blank, which tells its place and its pattern.
type image struct {
	ids   []int
	label int
}

func load() (images []image) {
	for _, line := range strings.Fields(digitsCSV) {
		var numbers []int
		for _, field := range strings.Split(line, ",") {
			n, err := strconv.Atoi(field)
			if err != nil {
				log.Fatal(err)
			}
			numbers = append(numbers, n)
		}
		digit := image{label: numbers[side*side]}
		for patch := range patches {
			corner, pattern := patch/(side-1)*side+patch%(side-1), 0
			for bit, pixel := range []int{corner, corner + 1, corner + side, corner + side + 1} {
				pattern |= min(numbers[pixel]/7, 1) << bit
			}
			if pattern != 0 {
				digit.ids = append(digit.ids, patch*patterns+pattern)
			}
		}
		images = append(images, digit)
	}
	return images
}
