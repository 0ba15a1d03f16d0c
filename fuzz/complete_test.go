package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// notKernels are the exported functions that run no loop of assembly.
var notKernels = strings.Fields(`
	Vector Rows Sequences MaskOf Lengths Offsets Ranges Every Float32 Float16 BFloat16 Int8 Lookup Stack
	Widen ToFloat16 ToBFloat16
	Path Paths SetPath SetThreads
	DefaultAdam DecayFromSpan DecayFromHalfLife DecayFromWindow WarmupTensorFlow WarmupTimm
	Shadow.Swapped Shadow.State Shadow.Restore HoltWinters.Init`)

// exported lists the exported functions in some files, and their exported methods as Type.Method.
func exported(t *testing.T, files []string) (names []string) {
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok || !fn.Name.IsExported() {
				continue
			}
			if fn.Recv == nil {
				names = append(names, fn.Name.Name)
				continue
			}
			receiver := fn.Recv.List[0].Type
			if pointer, ok := receiver.(*ast.StarExpr); ok {
				receiver = pointer.X
			}
			if typ, ok := receiver.(*ast.Ident); ok && typ.IsExported() {
				names = append(names, typ.Name+"."+fn.Name.Name)
			}
		}
	}
	return names
}

func TestTableIsComplete(t *testing.T) {
	files, err := filepath.Glob("../kernels/*.go")
	if err != nil || len(files) == 0 {
		t.Fatalf("no source of package kernels: %v", err)
	}
	files = slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") })

	known, targets := slices.Clone(notKernels), exported(t, []string{"targets_test.go"})
	for _, k := range table {
		known = append(append(known, k.name), k.covers...)
		if !slices.Contains(targets, "Fuzz"+k.name) {
			t.Errorf("targets_test.go lacks Fuzz%s", k.name)
		}
	}
	for _, name := range exported(t, files) {
		if !slices.Contains(known, name) {
			t.Errorf("kernels.%s needs a row in table_test.go, or a place in notKernels", name)
		}
	}
}
