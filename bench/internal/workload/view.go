package workload

import "github.com/wavg/wavg/generic"

// newView is newData with a Batch that points at the stored values, as the case lays them out.
func newView[F Float](c Case) *Data[F] {
	d := newData[F](c)
	mask := d.Batch.Mask
	if d.Mask == Packed {
		d.pack()
		mask, d.maskMemory = generic.Mask{}, byteRange{}
	} else if d.TableRows > 0 {
		for item := range d.Count + 1 {
			d.Offsets = append(d.Offsets, int32(item*d.Len))
		}
	}
	switch values := d.Stored.values(); {
	case d.TableRows > 0:
		d.Batch = d.narrowed(generic.Lookup(values, d.width(), d.IDs).Split(generic.Offsets(d.Offsets)))
	case d.Mask == Packed:
		d.Batch = d.narrowed(values.Sequences(1, len(d.X)/d.width(), d.width()).Split(generic.Offsets(d.Offsets)))
	case !d.Type.isFloat():
		d.Batch = d.narrowed(values.Sequences(d.Count, d.Len, d.width()))
	}
	d.Batch.Mask = mask
	return d
}

func (d *Data[F]) narrowed(b generic.Batch[F]) generic.Batch[F] {
	if d.Stride == 0 {
		return b
	}
	return b.Channels(0, d.Dim)
}

// pack takes the padding out of everything that has an entry for each position.
func (d *Data[F]) pack() {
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
