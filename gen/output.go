package main

import (
	"bytes"
	"fmt"
	"path"

	"github.com/wavg/wavg/gen/loops"
	"github.com/wavg/wavg/gen/simd"
)

// withAssembly is the build constraint of the assembly.
const withAssembly = "!purego && !noasm"

// An output is a package of generated loops.
type output struct {
	folder, name string
	loops        []loops.Loop
}

// generate returns the generated files by their paths.
func generate(outputs []output) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, o := range outputs {
		var bodies []simd.Loop
		for _, l := range o.loops {
			bodies = append(bodies, l.Loop)
		}
		amd64, err := simd.AMD64(bodies, withAssembly)
		if err != nil {
			return nil, err
		}
		files[path.Join(o.folder, "kernels_amd64.s")] = amd64
		files[path.Join(o.folder, "kernels_arm64.s")] = simd.ARM64(bodies, withAssembly)
		files[path.Join(o.folder, "loops_amd64.go")] = o.declarations(withAssembly, "AVX2", "AVX512")
		files[path.Join(o.folder, "loops_arm64.go")] = o.declarations(withAssembly, "NEON")
		files[path.Join(o.folder, "loops_other.go")] = o.declarations("!(amd64 || arm64) || purego || noasm")
	}
	return files, nil
}

// declarations returns the Go file that declares the loops of some targets and switches between them.
// The switches are not inlined, so that each call passes a point where its goroutine can be preempted.
func (o output) declarations(constraint string, targets ...string) []byte {
	var file bytes.Buffer
	printf := func(format string, args ...any) { fmt.Fprintf(&file, format, args...) }
	printf("// %s\n\n//go:build %s\n\npackage %s\n\n", simd.Notice, constraint, o.name)
	printf("import (\n\t%q\n\t%q\n)\n", "github.com/wavg/wavg/internal/isa", "github.com/wavg/wavg/internal/loop")
	printf("\nconst noAssembly = %q\n", "wavg: this path has no assembly in this build")
	printf("\n// On gives the loops of a SIMD path, as methods. It serves this module only.\n")
	printf("func On(path isa.Path) loops { return loops(path) }\n\ntype loops isa.Path\n")
	for _, d := range o.loops {
		printf("\n// %s %s\n//\n//go:noinline\nfunc (path loops) %[1]s(args *%[3]s) {\n\tswitch path.ID {\n", d.Name, d.Doc, d.Args)
		for _, t := range targets {
			printf("\tcase isa.%s:\n\t\t%s(args)\n", t, d.Symbol(t))
		}
		printf("\tdefault:\n\t\tpanic(noAssembly)\n\t}\n}\n")
		for _, t := range targets {
			printf("\n//go:noescape\nfunc %s(args *%s)\n", d.Symbol(t), d.Args)
		}
	}
	return file.Bytes()
}
