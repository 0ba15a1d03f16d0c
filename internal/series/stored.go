package series

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// The stored form of a TimedEMAStream is its kind, a storedHeader, and then its four slices, all little-endian.
const timedKind, timedVersion = "wavg.TimedEMAStream\n", 1

type storedHeader struct {
	Version                      uint64
	HalfLife                     float64
	Start, Count, Dim            int64
	Average, Weight, Time, Steps uint64 // the lengths of the slices
}

// MarshalTimed is the stored form of s.
func MarshalTimed[S ~int](s *TimedEMAStream[S]) ([]byte, error) {
	header := storedHeader{
		timedVersion, s.HalfLife, int64(s.Start), int64(s.Count), int64(s.Dim),
		uint64(len(s.Average)), uint64(len(s.Weight)), uint64(len(s.Time)), uint64(len(s.Steps)),
	}
	data := []byte(timedKind)
	for _, part := range []any{header, s.Average, s.Weight, s.Time, s.Steps} {
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// UnmarshalTimed replaces s with what data holds, or returns an error and changes nothing.
func UnmarshalTimed[S ~int](s *TimedEMAStream[S], data []byte) error {
	data, ok := bytes.CutPrefix(data, []byte(timedKind))
	if !ok {
		return errors.New("the data is not a stored TimedEMAStream")
	}
	damaged := errors.New("the stored TimedEMAStream is damaged")
	var h storedHeader
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil {
		return damaged
	}
	if h.Version != timedVersion {
		return fmt.Errorf("the stored TimedEMAStream has version %d, and this release knows only %d", h.Version, timedVersion)
	}
	data = data[n:]
	size := uint64(len(data))
	read := TimedEMAStream[S]{HalfLife: h.HalfLife, Start: S(h.Start), Count: int(h.Count), Dim: int(h.Dim)}
	if max(h.Average, h.Weight, h.Time, h.Steps) > size || 8*(h.Average+h.Weight+h.Time+h.Steps) != size ||
		int64(read.Start) != h.Start || int64(read.Count) != h.Count || int64(read.Dim) != h.Dim {
		return damaged
	}
	if err := errors.Join(
		take(&read.Average, h.Average, &data), take(&read.Weight, h.Weight, &data),
		take(&read.Time, h.Time, &data), take(&read.Steps, h.Steps, &data),
	); err != nil {
		return err
	}
	*s = read
	return nil
}

// take decodes n values from the front of data.
func take[E float64 | int64](values *[]E, n uint64, data *[]byte) error {
	if n == 0 {
		return nil
	}
	*values = make([]E, n)
	size, err := binary.Decode(*data, binary.LittleEndian, *values)
	*data = (*data)[size:]
	return err
}
