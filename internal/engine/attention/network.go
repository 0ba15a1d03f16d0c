// Package attention is additive attention, score = v·tanh(Wx + bias), and its gradients.
package attention

import (
	"math"
	"slices"

	"github.com/wavg/wavg/internal/arith"
	"github.com/wavg/wavg/internal/engine/norms"
	"github.com/wavg/wavg/internal/loop"
	"github.com/wavg/wavg/internal/parallel"
	"github.com/wavg/wavg/internal/view"
)

// A matrix product keeps so many rows (a tile) by so many columns (a strip) in registers.
const tile, strip = loop.ProductTile, loop.ProductStrip

// Network holds the parameters, packed for the matrix products. Units are padded with zeros to whole strips.
type Network struct {
	Units, Dim int

	width      int    // Units, padded
	byUnits    packed // Wᵀ, which takes channels to units
	byChannels packed // W, which takes units back to channels
	bias, v    []float32
	scoreV     []float32 // v/scale, whose sums cannot overflow
	scale      float64
	slow       bool // many weights are so small or so large that float32 could be very slow on them
}

// New packs w, which is len(v)×dim, bias, which may be nil, and v.
func New(w, bias, v []float32, dim int) *Network {
	width := arith.RoundUp(len(v), strip)
	n := &Network{
		Units: len(v), Dim: dim, width: width,
		byUnits:    newPacked(dim, len(v)),
		byChannels: newPacked(len(v), dim),
		bias:       make([]float32, width), v: make([]float32, width), scoreV: make([]float32, width),
	}
	n.Set(w, bias, v)
	return n
}

// Set packs other parameters of the same shape.
func (n *Network) Set(w, bias, v []float32) {
	extremes := 0
	for unit := range v {
		row, column := w[unit*n.Dim:][:n.Dim], unit/strip*n.byUnits.stride+unit%strip
		for channel, weight := range row {
			n.byUnits.values[column+channel*strip] = weight
			if norms.Extreme(weight) {
				extremes++
			}
		}
		for channel := 0; channel < n.Dim; channel += strip {
			copy(n.byChannels.values[channel/strip*n.byChannels.stride+unit*strip:][:strip], row[channel:])
		}
	}
	n.slow = extremes > len(w)/64
	view.Clear(n.bias)
	view.Copy(n.bias[:len(bias)], bias)
	view.Copy(n.v[:len(v)], v)
	n.scale = 1
	if slices.ContainsFunc(v, func(x float32) bool { return math.Abs(float64(x)) > 0x1p110 }) {
		n.scale = 4 * mostStrips * strip
	}
	for unit, x := range v {
		n.scoreV[unit] = x / float32(n.scale)
	}
}

// cost is that of a position that goes through so many matrix products.
func (n *Network) cost(products int) parallel.Cost {
	const productCost, tanhCost parallel.Cost = 170, 2000 // for one strip
	return parallel.Cost(n.width/strip*products) * (parallel.Cost(n.Dim)*productCost + tanhCost)
}
