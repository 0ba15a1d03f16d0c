package workload

import "cmp"

// Item is one item of a batch, with its part of the output.
type Item[F Float] struct {
	Index, Len, Dim int
	Out, X, Weights []F
	Keep            []int64
	Coldness        F // 1 over the temperature

	stride int     // from one position of X to the next
	ids    []int32 // if not nil, X is the table that they name rows of
}

// Keeps reports whether the mask keeps position t.
func (it *Item[F]) Keeps(t int) bool { return it.Keep == nil || it.Keep[t] != 0 }

// Row is the Dim values at position t.
func (it *Item[F]) Row(t int) []F {
	if it.ids != nil {
		t = int(it.ids[t])
	}
	return it.X[t*it.stride:][:it.Dim]
}

// Stride is the distance in X from one position to the next.
func (it *Item[F]) Stride() int { return it.stride }

func (it *Item[F]) weight(t int) F {
	if it.Weights == nil {
		return 1
	}
	return it.Weights[t]
}

// span is the positions of an item, masked or not.
func (d *Data[F]) span(item int) (start, end int) {
	if d.Offsets != nil {
		return int(d.Offsets[item]), int(d.Offsets[item+1])
	}
	return item * d.Len, (item + 1) * d.Len
}

// EachItem returns a function that calls do on every item.
// As a user's code would have to, that function first copies an item that do cannot read where it lies.
func EachItem[F Float](d *Data[F], do func(*Item[F])) func() {
	return EachWidened(d, d.Stored.plainWiden, do)
}

// Widener fills dst with the stored values from start on.
type Widener[F Float] func(dst []F, start int)

// EachWidened is EachItem with another conversion.
func EachWidened[F Float](d *Data[F], widen Widener[F], do func(*Item[F])) func() {
	dense := d.TableRows == 0 && d.Stride == 0
	inPlace := d.Type.isFloat() && (dense || d.Kernel.is(byRows) && d.Dim > 1)
	items, out, copied, width := make([]Item[F], d.Count), Split(d.Out, len(d.Out)/d.Count), []F(nil), d.width()
	if !inPlace {
		copied = make([]F, d.Len*d.Dim)
	}
	for i := range items {
		start, end := d.span(i)
		it := Item[F]{Index: i, Len: end - start, Dim: d.Dim, Out: out[i], X: d.X[start*width : end*width], stride: width}
		it.Coldness = F(1 / cmp.Or(d.Temperature, 1))
		if d.Weights != nil {
			it.Weights = d.Weights[start:end]
		}
		if d.Keep != nil {
			it.Keep = d.Keep[start:end]
		}
		if !inPlace {
			it.X, it.stride = copied[:it.Len*it.Dim], it.Dim
		} else if d.TableRows > 0 {
			it.X, it.ids = d.Table, d.IDs[start:end]
		}
		items[i] = it
	}
	return func() {
		for i := range items {
			if !inPlace {
				d.copyItem(widen, &items[i])
			}
			do(&items[i])
		}
	}
}

func (d *Data[F]) copyItem(widen Widener[F], it *Item[F]) {
	start, end := d.span(it.Index)
	width := d.width()
	switch {
	case d.TableRows > 0:
		for t, id := range d.IDs[start:end] {
			widen(it.Row(t), int(id)*width)
		}
	case d.Stride == 0:
		widen(it.X, start*width)
	case d.Dim == 1 && d.Type.isFloat():
		for t := range it.X {
			it.X[t] = d.X[(start+t)*width]
		}
	default:
		for t := range it.Len {
			widen(it.Row(t), (start+t)*width)
		}
	}
}

// PerItem is the Binder of a loop that needs no scratch.
func PerItem[F Float](do func(*Item[F])) Binder[F] {
	return func(d *Data[F]) func() { return EachItem(d, do) }
}
