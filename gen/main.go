// Gen writes the assembly at the module's root, and the Go that declares it. Run it with go generate.
//
// Each other file here describes loops, once for all instruction sets, against package simd.
package main

import (
	"cmp"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/wavg/wavg/gen/simd"
)

// root is the library's folder, seen from the generator's.
const root = ".."

// withAssembly is the build constraint of the assembly.
const withAssembly = "!purego && !noasm"

type definition struct {
	simd.Loop
	doc string
}

var definitions []definition

// define adds the function wavg.Name(path, *Args). Its comment is the name followed by doc.
func define[Args any](name, doc string, body func(b *simd.Builder)) {
	definitions = append(definitions, definition{simd.Loop{Name: name, Args: reflect.TypeFor[Args](), Body: body}, doc})
}

// generate returns the generated files by name.
func generate(definitions []definition) (map[string][]byte, error) {
	slices.SortFunc(definitions, func(d, e definition) int { return cmp.Compare(d.Name, e.Name) })
	var loops []simd.Loop
	for _, d := range definitions {
		loops = append(loops, d.Loop)
	}
	amd64, err := simd.AMD64(loops, withAssembly)
	return map[string][]byte{
		"kernels_amd64.s": amd64,
		"kernels_arm64.s": simd.ARM64(loops, withAssembly),
		"loops_amd64.go":  declarations(definitions, withAssembly, "AVX2", "AVX512"),
		"loops_arm64.go":  declarations(definitions, withAssembly, "NEON"),
		"loops_other.go":  declarations(definitions, "!(amd64 || arm64) || purego || noasm"),
	}, err
}

func main() {
	files, err := generate(definitions)
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(root, name), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
