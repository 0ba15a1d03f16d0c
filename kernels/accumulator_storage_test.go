package kernels_test

import (
	"bytes"
	"encoding"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"hash/crc32"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/wavg/wavg/generic"
	"github.com/wavg/wavg/internal/testkit"
	"github.com/wavg/wavg/kernels"
)

// storable is any of the three accumulators.
type storable interface {
	Add(kernels.Batch, []float32)
	Mean([]float32) []float32
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// Each version 1 file was made by adding storedPart with storedSide to an accumulator of its kind, with p = 3 or a temperature of 2.
var (
	storedPart = kernels.Sequences([]float32{1, 10, 2, 20, 6, 60, -1, 0.5, -2, 0.25, 9, 9}, 2, 3, 2).Masked(kernels.Lengths([]int{3, 2}))
	storedSide = []float32{1, 1, 2, 3, 1, 1}

	storedKinds = []struct {
		file    string
		zero    func() storable
		oneCall func(b kernels.Batch, side []float32) []float32
	}{
		{"mean", func() storable { return new(kernels.MeanAccumulator) },
			func(b kernels.Batch, w []float32) []float32 { return kernels.WeightedMean(nil, b, w) }},
		{"power", func() storable { return new(kernels.PowerAccumulator) },
			func(b kernels.Batch, w []float32) []float32 { return kernels.WeightedPowerMean(nil, b, w, 3) }},
		{"softmax", func() storable { return new(kernels.SoftmaxAccumulator) },
			func(b kernels.Batch, s []float32) []float32 { return kernels.SoftmaxPool(nil, b, s, 2) }},
	}
)

func version1(t testing.TB, kind string) []byte {
	message, err := os.ReadFile("testdata/" + kind + "-accumulator-v1.bin")
	requireNoError(t, err)
	return message
}

func bytesOf(t *testing.T, a storable) []byte {
	message, err := a.MarshalBinary()
	requireNoError(t, err)
	return message
}

// resealed is a message with the checksum that its other bytes call for.
func resealed(message []byte) []byte {
	body := slices.Clone(message[:max(0, len(message)-crc32.Size)])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func TestVersion1AccumulatorsOpenAndGoOn(t *testing.T) {
	whole := kernels.Sequences([]float32{1, 10, 2, 20, 6, 60, 4, 5, -1, 0.5, -2, 0.25, 9, 9, -3, 7}, 2, 4, 2)
	whole.Mask = kernels.MaskOf([]int{1, 1, 1, 1, 1, 1, 0, 1})
	for _, kind := range storedKinds {
		a := kind.zero()
		requireNoError(t, a.UnmarshalBinary(version1(t, kind.file)))
		testkit.AllNear(t, a.Mean(nil), kind.oneCall(storedPart, storedSide), 0, 2e-6)
		a.Add(kernels.Sequences([]float32{4, 5, -3, 7}, 2, 1, 2), []float32{3, 0.5})
		testkit.AllNear(t, a.Mean(nil), kind.oneCall(whole, []float32{1, 1, 2, 3, 3, 1, 1, 0.5}), 0, 2e-6)
	}
	var wide generic.MeanAccumulator[float64]
	requireNoError(t, wide.UnmarshalBinary(version1(t, "mean")))
	testkit.AllNear(t, wide.Variance(nil, 1), []float64{8.3, 830, 0.5, 0.03125}, 0, 1e-14)
}

func TestRoundTripKeepsEveryBit(t *testing.T) {
	x, side := randomTensor(1, 3*50*7), tensorOf(3*50, 0.3)
	x[5], x[400] = float32(math.NaN()), float32(math.Inf(-1))
	b := kernels.Sequences(x, 3, 50, 7)
	testkit.OnEveryPath(t, func(t *testing.T) {
		for i, a := range []storable{new(kernels.MeanAccumulator), kernels.NewPowerAccumulator(5), kernels.NewSoftmaxAccumulator(0.1)} {
			for range 3 { // the first time it is empty
				restored := storedKinds[i].zero()
				requireNoError(t, restored.UnmarshalBinary(bytesOf(t, a)))
				a.Add(b, side)
				restored.Add(b, side)
				if !bytes.Equal(bytesOf(t, restored), bytesOf(t, a)) {
					t.Fatalf("a restored %T goes on with other bits", a)
				}
			}
		}
	})
}

// roundTrips checks that gob and JSON keep an accumulator wherever it is held.
func roundTrips[A any](t *testing.T, a *A) {
	type places struct {
		Value   A
		Pointer *A
		Slice   []A
		Map     map[string]A
	}
	sent := places{*a, a, []A{*a}, map[string]A{"key": *a}}
	var byGob, byJSON places
	var file bytes.Buffer
	requireNoError(t, gob.NewEncoder(&file).Encode(sent))
	requireNoError(t, gob.NewDecoder(&file).Decode(&byGob))
	text, err := json.Marshal(sent)
	requireNoError(t, err)
	requireNoError(t, json.Unmarshal(text, &byJSON))
	for _, got := range []places{byGob, byJSON} {
		for _, read := range []A{got.Value, *got.Pointer, got.Slice[0], got.Map["key"]} {
			if !reflect.DeepEqual(&read, a) {
				t.Errorf("got %+v, want %+v", read, *a)
			}
		}
	}
	requireError(t, json.Unmarshal([]byte(`"?"`), a), "damaged")
	requireError(t, json.Unmarshal([]byte(`{}`), a), "cannot unmarshal object")
}

func TestAccumulatorsSurviveGobAndJSON(t *testing.T) {
	opened := func(kind string, a encoding.BinaryUnmarshaler) {
		requireNoError(t, a.UnmarshalBinary(version1(t, kind)))
	}
	var (
		mean        kernels.MeanAccumulator
		power       kernels.PowerAccumulator
		softmax     kernels.SoftmaxAccumulator
		wideMean    generic.MeanAccumulator[float64]
		widePower   generic.PowerAccumulator[float64]
		wideSoftmax generic.SoftmaxAccumulator[float64]
	)
	opened("mean", &mean)
	opened("power", &power)
	opened("softmax", &softmax)
	opened("mean", &wideMean)
	opened("power", &widePower)
	opened("softmax", &wideSoftmax)
	roundTrips(t, &mean)
	roundTrips(t, &power)
	roundTrips(t, &softmax)
	roundTrips(t, &wideMean)
	roundTrips(t, &widePower)
	roundTrips(t, &wideSoftmax)
}

func TestAStoredZeroValueStaysOne(t *testing.T) {
	a := kernels.NewPowerAccumulator(3)
	requireNoError(t, a.UnmarshalBinary(bytesOf(t, new(kernels.PowerAccumulator))))
	testkit.Panics(t, "make it with NewPowerAccumulator", func() { a.Add(vectorOf(2, 8), nil) })
	requireNoError(t, a.UnmarshalBinary(bytesOf(t, kernels.NewPowerAccumulator(0))))
	a.Add(vectorOf(2, 8), nil)
	testkit.AllNear(t, a.Mean(nil), []float32{4}, 0, 2e-6)
}

func TestWhatCannotBeEncodedSaysSo(t *testing.T) {
	one := []float32{1}
	shadow := kernels.NewShadow([][]float32{one}, kernels.ShadowConfig{Decay: 0.5})
	for _, value := range []any{shadow, *shadow, kernels.NewAttention(one, nil, one), generic.NewAttention(one, nil, one)} {
		_, err := json.Marshal(value)
		requireError(t, err, "cannot be encoded; encode")
		requireError(t, gob.NewEncoder(new(bytes.Buffer)).Encode(value), "no exported fields")
	}
}

func TestDamagedMessageChangesNothing(t *testing.T) {
	for i, kind := range storedKinds {
		a, message := kind.zero(), version1(t, kind.file)
		requireNoError(t, a.UnmarshalBinary(message))
		a.Add(storedPart, storedSide)
		before := bytesOf(t, a)
		refuse := func(damaged []byte, want string) {
			t.Helper()
			requireError(t, a.UnmarshalBinary(damaged), want)
			if !bytes.Equal(bytesOf(t, a), before) {
				t.Fatalf("a refused message changed the %T", a)
			}
		}
		with := func(offset int, field ...byte) []byte {
			return resealed(slices.Concat(message[:offset], field, message[offset+len(field):]))
		}
		for bit := range 8 * len(message) {
			flipped := slices.Clone(message)
			flipped[bit/8] ^= 1 << (bit % 8)
			refuse(flipped, "the message")
		}
		for n := range message {
			refuse(message[:n], "damaged")
		}
		refuse(append(slices.Clone(message), 0), "damaged")
		refuse(version1(t, storedKinds[(i+1)%3].file), "is of kind")
		refuse(with(8, 2), "has version 2")
		refuse(with(12, 0xff, 0xff, 0xff, 0x3f), "do not fit Count×Dim = 1073741823×2")
		refuse(with(12, bytes.Repeat([]byte{0xff}, 8)...), "do not fit")
		refuse(with(20, bytes.Repeat([]byte{0xff}, 8)...), "values that no accumulator can")
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	for _, kind := range storedKinds {
		f.Add(version1(f, kind.file))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		for _, kind := range storedKinds {
			// The fuzzer seldom finds a checksum, so it is also given one.
			for _, message := range [][]byte{message, resealed(message)} {
				a := kind.zero()
				want := bytesOf(t, a)
				if a.UnmarshalBinary(message) == nil {
					want = message
				}
				if got := bytesOf(t, a); !bytes.Equal(got, want) {
					t.Fatalf("the %T holds %x, want %x", a, got, want)
				}
				if n := len(a.Mean(nil)); n > len(message) {
					t.Fatalf("%d bytes made %d outputs", len(message), n)
				}
			}
		}
	})
}
