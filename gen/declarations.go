package main

import (
	"bytes"
	"fmt"

	"github.com/wavg/wavg/gen/simd"
)

// declarations returns the Go file that declares the loops of some targets and switches between them.
// The switches are not inlined, so that each call passes a point where its goroutine can be preempted.
func declarations(definitions []definition, constraint string, targets ...string) []byte {
	var file bytes.Buffer
	printf := func(format string, args ...any) { fmt.Fprintf(&file, format, args...) }
	printf("// %s\n\n//go:build %s\n\npackage wavg\n\n", simd.Notice, constraint)
	printf("import (\n\t%q\n\t%q\n)\n", "github.com/wavg/wavg/internal/isa", "github.com/wavg/wavg/internal/loop")
	for _, d := range definitions {
		printf("\n// %s %s\n//\n//go:noinline\nfunc %[1]s(path isa.Path, args *%[3]s) {\n\tswitch path.ID {\n", d.Name, d.doc, d.Args)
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
