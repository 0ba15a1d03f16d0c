package wavg_test

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/wavg/wavg"

// importGraph holds the packages of this module that each folder imports, directly or not, on any architecture. The root is ".".
type importGraph map[string][]string

func (g importGraph) of(t *testing.T, dir string) []string {
	if all, known := g[dir]; known {
		return all
	}
	context := build.Default
	context.UseAllFiles = true
	pkg, err := context.ImportDir(dir, 0)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, path := range pkg.Imports {
		if rest, ours := strings.CutPrefix(path, module); ours {
			imported := filepath.ToSlash(filepath.Clean("." + rest))
			all = append(append(all, imported), g.of(t, imported)...)
		}
	}
	slices.Sort(all)
	g[dir] = slices.Compact(all)
	return g[dir]
}

func TestImportsPointOneWay(t *testing.T) {
	const public, assembly = `kernels|generic`, `\.|internal/engine/.*`
	imports := importGraph{}
	for _, rule := range []struct{ packages, never, why string }{
		{"internal/engine/*", public, "no SIMD path gets an answer from the reference"},
		{"internal/oracle", ".*", "the oracle shares no code with what it checks"},
		{"generic", assembly + "|kernels", "the reference calls no assembly"},
		{"internal/view", assembly + "|" + public, "both public packages build on it"},
		{"internal/check", assembly + "|" + public, "both public packages build on it"},
		{"internal/parallel", assembly + "|" + public, "every engine builds on it"},
		{"kernels", "internal/oracle", "the oracle is for tests"},
	} {
		dirs, _ := filepath.Glob(rule.packages)
		if len(dirs) == 0 {
			t.Errorf("no package matches %s", rule.packages)
		}
		never := regexp.MustCompile("^(" + rule.never + ")$")
		for _, dir := range dirs {
			for _, imported := range imports.of(t, dir) {
				if never.MatchString(imported) {
					t.Errorf("%s imports %s, but %s", dir, imported, rule.why)
				}
			}
		}
	}
}

func TestEveryFileOfKernelsExportsSomething(t *testing.T) {
	names, _ := filepath.Glob("kernels/*.go")
	if len(names) == 0 {
		t.Fatal("found no source")
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || filepath.Base(name) == "doc.go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if !ast.FileExports(file) {
			t.Errorf("%s exports nothing, so it belongs under internal", name)
		}
	}
}

// symbolsOf builds a program, and lists what it links.
func symbolsOf(t *testing.T, folder string) string {
	if testing.Short() {
		t.Skip("builds a program")
	}
	goTool := func(args ...string) string {
		out, err := exec.Command("go", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	program := filepath.Join(t.TempDir(), "program.exe")
	goTool("build", "-o", program, folder)
	return goTool("tool", "nm", "-size", program)
}

func TestGenericInlinesItsHelpersWithoutTheOtherPackages(t *testing.T) {
	symbols := symbolsOf(t, "./testdata/genericonly")
	if !strings.Contains(symbols, module+"/generic.") {
		t.Fatal("the program links nothing of package generic")
	}
	for _, helper := range []string{"view.word16", "half.FromBFloat16", "mask.KeepsAll", "running.Weighing", "arith.IsFinite"} {
		if strings.Contains(symbols, module+"/internal/"+helper+"\n") {
			t.Errorf("%s is called and not inlined; see generic/inlining.go", helper)
		}
	}
}

func TestOneKernelLinksOnlyItsOwnLoops(t *testing.T) {
	if arch := build.Default.GOARCH; arch != "amd64" && arch != "arm64" {
		t.Skip("no assembly")
	}
	total, linked := 0, []string{}
	for _, symbol := range regexp.MustCompile(`(?m) (\d+) [Tt] `+regexp.QuoteMeta(module)+`\.(\S+)`).FindAllStringSubmatch(symbolsOf(t, "./testdata/emaupdate"), -1) {
		size, _ := strconv.Atoi(symbol[1])
		total, linked = total+size, append(linked, symbol[2])
	}
	if t.Logf("%d bytes in %v", total, linked); total == 0 || total >= 10_000 {
		t.Errorf("a call of EMAUpdate links %d bytes of loops, want some but under 10 KB", total)
	}
}

func TestOnlyPackageReadAsksTheKindOfAMask(t *testing.T) {
	names, _ := filepath.Glob("internal/engine/*/*.go")
	if len(names) == 0 {
		t.Fatal("found no source")
	}
	question := regexp.MustCompile(`\bmask\.(KindOf|KeepsAll|IsLengths|IsFlags|HasFloatFlags)\(`)
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if found := question.Find(source); found != nil && filepath.Base(filepath.Dir(name)) != "read" {
			t.Errorf("%s has %s, but should get runs or a bitmap from package read", name, found)
		}
	}
}
