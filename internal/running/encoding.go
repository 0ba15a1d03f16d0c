package running

import (
	"encoding"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/wavg/wavg/internal/check"
)

// A message is a header, the items, the outputs and a CRC-32 of them all, in little-endian order.
// docs/storage.md describes it. The fields of the items and outputs are stored as they stand, so a change to them needs a new version.
type header struct {
	Kind       [8]byte
	Version    uint32
	Count, Dim uint32
	Parameter  float64
}

const version = 1

// noParameter is the bits of a NaN, which an accumulator that is a zero value stores in place of its p or its temperature.
const noParameter = 0x7ff8 << 48

// The kinds of message.
const (
	momentsKind   = "wavgmean"
	powersKind    = "wavgpowr"
	softmaxesKind = "wavgsoft"
)

// Marshal gives s as a message.
func (s *Moments) Marshal() ([]byte, error) { return s.marshal(momentsKind, 0) }

// Marshal gives s as a message.
func (s *Powers) Marshal() ([]byte, error) { return s.marshal(powersKind, s.storedParameter()) }

// Marshal gives s as a message.
func (s *Softmaxes) Marshal() ([]byte, error) { return s.marshal(softmaxesKind, s.storedParameter()) }

// Unmarshal replaces s with what a message holds, unless that is an error.
func (s *Moments) Unmarshal(fn check.Func, message []byte) error {
	return s.unmarshal(fn, message, momentsKind, func(read *State[Weights, Moment]) bool {
		return read.Parameter == 0 &&
			!slices.ContainsFunc(read.Items, func(w Weights) bool { return w.Total < 0 || w.Squares < 0 || w.Pairs < 0 }) &&
			!slices.ContainsFunc(read.Outputs, func(m Moment) bool { return m.Variance < 0 })
	})
}

// Unmarshal replaces s with what a message holds, unless that is an error.
func (s *Powers) Unmarshal(fn check.Func, message []byte) error {
	return s.unmarshal(fn, message, powersKind, func(read *State[float64, Power]) bool {
		return !math.IsNaN(read.Parameter) && !slices.ContainsFunc(read.Items, func(w float64) bool { return w < 0 })
	})
}

// Unmarshal replaces s with what a message holds, unless that is an error.
func (s *Softmaxes) Unmarshal(fn check.Func, message []byte) error {
	return s.unmarshal(fn, message, softmaxesKind, func(read *State[Scores, float64]) bool {
		return read.Parameter >= 0 && !slices.ContainsFunc(read.Items, func(s Scores) bool { return s.Total < 0 })
	})
}

func (s *State[I, O]) storedParameter() float64 {
	if !s.HasParameter {
		return math.Float64frombits(noParameter)
	}
	return s.Parameter
}

func (s *State[I, O]) marshal(kind string, parameter float64) (message []byte, err error) {
	h := header{[8]byte([]byte(kind)), version, uint32(len(s.Items)), uint32(s.Dim), parameter}
	message = make([]byte, 0, s.size(h))
	for _, part := range []any{h, s.Items, s.Outputs} {
		if message, err = binary.Append(message, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return binary.LittleEndian.AppendUint32(message, crc32.ChecksumIEEE(message)), nil
}

// size is that of the whole message that a header starts. Its Count×Dim is within the limit.
func (*State[I, O]) size(h header) int64 {
	item := int64(binary.Size(new(I))) + int64(h.Dim)*int64(binary.Size(new(O)))
	return int64(binary.Size(h)) + int64(h.Count)*item + crc32.Size
}

func (s *State[I, O]) unmarshal(fn check.Func, message []byte, kind string, possible func(*State[I, O]) bool) error {
	var read State[I, O]
	err := read.decode(message, kind)
	if err == nil && !possible(&read) {
		err = errors.New("the message is damaged: it holds values that no accumulator can")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", fn, err)
	}
	*s = read
	return nil
}

// decode fills an empty s. It allocates only once the message has proved to be as long as its header says.
func (s *State[I, O]) decode(message []byte, kind string) error {
	var h header
	start, err := binary.Decode(message, binary.LittleEndian, &h)
	end := len(message) - crc32.Size
	switch {
	case err != nil:
		return fmt.Errorf("the message is damaged: %d bytes are too few for a header", len(message))
	case string(h.Kind[:]) != kind:
		return fmt.Errorf("the message is of kind %q, want %q", h.Kind, kind)
	case h.Version != version:
		return fmt.Errorf("the message has version %d, and this release reads version %d", h.Version, version)
	case h.Count > maxOutputs/max(h.Dim, 1) || h.Count == 0 && h.Dim != 0 || int64(len(message)) != s.size(h):
		return fmt.Errorf("the message is damaged: %d bytes do not fit Count×Dim = %d×%d", len(message), h.Count, h.Dim)
	case binary.LittleEndian.Uint32(message[end:]) != crc32.ChecksumIEEE(message[:end]):
		return errors.New("the message is damaged: its checksum is wrong")
	}
	if kind == momentsKind || h.Count > 0 || math.Float64bits(h.Parameter) != noParameter {
		s.SetParameter(h.Parameter)
	}
	s.allocate(int(h.Count), int(h.Dim))
	n, err := binary.Decode(message[start:], binary.LittleEndian, s.Items)
	if err == nil {
		_, err = binary.Decode(message[start+n:], binary.LittleEndian, s.Outputs)
	}
	return err
}

// ToText gives an accumulator's message in base64.
func ToText(a encoding.BinaryMarshaler) ([]byte, error) {
	message, err := a.MarshalBinary()
	return base64.StdEncoding.AppendEncode(nil, message), err
}

// FromText replaces an accumulator with what ToText gave, unless that is an error.
func FromText(fn check.Func, a encoding.BinaryUnmarshaler, text []byte) error {
	message, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("%s: the message is damaged: %w", fn, err)
	}
	return a.UnmarshalBinary(message)
}
