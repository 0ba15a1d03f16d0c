// Package read widens the positions of any view into a block of float32, for the kernels that read nothing else.
package read

import (
	"github.com/wavg/wavg/internal/isa"
	"github.com/wavg/wavg/internal/view"
)

// Values fills dst with the values of v from index first on.
func Values(path isa.Path, dst []float32, v view.Values[float32], first int) { v.Read(dst, first) }

// Positions fills dst, (hi−lo)×channels, with the channels from channel on of positions lo to hi.
// What a masked position gets is arbitrary.
func Positions(path isa.Path, dst []float32, b *view.Batch[float32], lo, hi, channel, channels int) {
	for position := lo; position < hi && channels > 0; position++ {
		room := dst[(position-lo)*channels:][:channels]
		view.Copy(room, b.Channels(room, position, channel))
	}
}
