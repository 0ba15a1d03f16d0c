package workload

import (
	"fmt"
	"math"
	"slices"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/kernels"
)

// Stored is the type in which a case's values are stored.
type Stored string

// The stored types.
const (
	Float32  Stored = ""
	Float16  Stored = "float16"
	BFloat16 Stored = "bfloat16"
	Int8     Stored = "int8" // with a scale for each vector, or for each item if Dim is 1
)

// ParseStored reads a type's name.
func ParseStored(text string) (Stored, error) {
	if text == "float32" {
		return Float32, nil
	}
	if s := Stored(text); slices.Contains([]Stored{Float16, BFloat16, Int8}, s) {
		return s, nil
	}
	return "", fmt.Errorf("unknown type %q; the types are float32, float16, bfloat16, int8", text)
}

func (s Stored) size() int {
	switch s {
	case Float16, BFloat16:
		return 2
	case Int8:
		return 1
	}
	return 4
}

// Storage holds values in one stored type, in the fields which that type needs.
type Storage struct {
	Type   Stored
	Floats []float32
	Halves []uint16
	Quants []int8
	Scales []float32
	block  int // how many Quants share a scale
}

// store encodes x in the case's type, and rounds x to what was stored.
func store[F generic.Float](c Case, x []F) Storage {
	s := Storage{Type: c.Type, block: c.Dim}
	if c.Type == Float32 {
		s.Floats, _ = any(x).([]float32)
		return s
	}
	floats := convert(make([]float32, len(x)), x)
	switch c.Type {
	case Float16:
		s.Halves = kernels.ToFloat16(make([]uint16, c.Offset+len(x))[c.Offset:], floats)
	case BFloat16:
		s.Halves = kernels.ToBFloat16(make([]uint16, c.Offset+len(x))[c.Offset:], floats)
	case Int8:
		if c.Dim == 1 && c.TableRows == 0 && c.Mask != Packed {
			s.block = c.Len
		}
		s.Quants = make([]int8, c.Offset, c.Offset+len(x))[c.Offset:]
		for block := range slices.Chunk(floats, s.block) {
			scale := max(slices.Max(block), -slices.Min(block), 0.01) / math.MaxInt8
			s.Scales = append(s.Scales, scale)
			for _, v := range block {
				s.Quants = append(s.Quants, int8(math.RoundToEven(float64(v/scale))))
			}
		}
	}
	s.plainWiden(floats, 0) // not kernels.Widen, whose result this checks
	convert(x, floats)
	return s
}

func convert[To, From generic.Float](dst []To, x []From) []To {
	for i, v := range x {
		dst[i] = To(v)
	}
	return dst
}

func (s *Storage) values() kernels.Values {
	switch s.Type {
	case Float16:
		return kernels.Float16(s.Halves)
	case BFloat16:
		return kernels.BFloat16(s.Halves)
	case Int8:
		return kernels.Int8(s.Quants, s.Scales)
	}
	return kernels.Float32(s.Floats)
}

// makeView points Batch at the stored values, as the case lays them out. The reference reads a plain copy instead.
func makeView(d *Input) {
	mask := d.Batch.Mask
	if d.Mask == Packed {
		pack(d)
		mask = kernels.Mask{}
	} else if d.TableRows > 0 {
		for item := range d.Count + 1 {
			d.Offsets = append(d.Offsets, int32(item*d.Len))
		}
		mask = kernels.MaskOf(d.Keep) // Lengths does not combine with Split
	}
	switch values := d.Stored.values(); {
	case d.TableRows > 0:
		d.Batch = kernels.Lookup(values, d.Dim, d.IDs).Split(kernels.Offsets(d.Offsets))
	case d.Mask == Packed:
		d.Batch = values.Sequences(1, len(d.X)/d.Dim, d.Dim).Split(kernels.Offsets(d.Offsets))
	case d.Type != Float32:
		d.Batch = values.Sequences(d.Count, d.Len, d.Dim)
	}
	d.Batch.Mask = mask
}

// pack takes the padding out of everything that has an entry for each position.
func pack(d *Input) {
	d.Offsets = []int32{0}
	for item := range d.Count {
		d.Offsets = append(d.Offsets, d.Offsets[item]+int32(d.Batch.Kept(item)))
	}
	d.X, d.Weights, d.IDs = kept(d.X, d.Keep), kept(d.Weights, d.Keep), kept(d.IDs, d.Keep)
	if s := &d.Stored; d.TableRows == 0 {
		s.Floats, s.Halves, s.Quants, s.Scales = d.X, kept(s.Halves, d.Keep), kept(s.Quants, d.Keep), kept(s.Scales, d.Keep)
	}
	d.Keep = nil
}

// kept moves the entries of the kept positions to the front of s.
func kept[E any](s []E, keep []int64) []E {
	width, n := len(s)/len(keep), 0
	for position, flag := range keep {
		if flag != 0 {
			n += copy(s[n:], s[position*width:][:width])
		}
	}
	return s[:n]
}
