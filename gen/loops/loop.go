// Package loops describes each generated loop, once for all instruction sets.
package loops

import (
	"reflect"

	"github.com/wavg/wavg/gen/simd"
)

// A Loop becomes the method On(path).Name(*Args), whose comment is the name followed by Doc.
type Loop struct {
	simd.Loop
	Doc string
}

func define[Args any](name, doc string, body func(b *simd.Builder)) Loop {
	return Loop{simd.Loop{Name: name, Args: reflect.TypeFor[Args](), Body: body}, doc}
}
