package f64_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// onlyInGeneric matches what package generic declares and this one does not. Batch, Values and Start have their methods by alias.
var onlyInGeneric = regexp.MustCompile(`Accumulator|Adam|Attention|Backward$|^To|^Warmup|^(Batch|Values|Start)\.|` +
	`^(ClipNorm|Debias|EMAUpdateBatch|EMAUpdateCompensated|InverseVariancePool|MinErrorPool|Normalize|QueryPool|Widen)$`)

func TestNamesAndSignaturesAreThoseOfGeneric(t *testing.T) {
	own, reference := declarationsIn(t, "."), declarationsIn(t, "../../generic")
	for name, want := range reference {
		if got, found := own[name]; !found && !onlyInGeneric.MatchString(name) {
			t.Errorf("%s is missing", name)
		} else if found && got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	for name := range own {
		if _, found := reference[name]; !found {
			t.Errorf("package generic has no %s", name)
		}
	}
}

// atFloat64 writes a signature of either package without its type parameter F.
func atFloat64(signature string) string {
	return regexp.MustCompile(`\bF\b`).ReplaceAllString(strings.ReplaceAll(signature, "[F]", ""), "float64")
}

// declarationsIn gives the signature of each exported function and method of a package, and the keyword of each other exported name.
func declarationsIn(t *testing.T, folder string) map[string]string {
	files, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no source in %s: %v", folder, err)
	}
	all := map[string]string{}
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch d := node.(type) {
			case *ast.FuncDecl:
				name := d.Name.Name
				if d.Recv != nil {
					name = strings.TrimPrefix(atFloat64(types.ExprString(d.Recv.List[0].Type)), "*") + "." + name
				}
				if ast.IsExported(name) {
					all[name] = atFloat64(types.ExprString(d.Type))
				}
				return false
			case *ast.TypeSpec:
				all[d.Name.Name] = "type"
			case *ast.ValueSpec:
				for _, name := range d.Names {
					all[name.Name] = "const"
				}
			}
			return true
		})
	}
	return all
}
