package docs_test

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wavg/wavg/internal/testkit"
)

// subject is the type of a method or of a constructor, and otherwise the function itself.
func subject(name string) string {
	typ, _, _ := strings.Cut(strings.TrimPrefix(name, "New"), ".")
	return typ
}

func TestPackageCommentNamesEveryFunction(t *testing.T) {
	comment := read(t, "kernels/doc.go")
	for _, name := range testkit.ExportedBy(t, "../kernels") {
		if !strings.Contains(comment, "["+subject(name)+"]") {
			t.Errorf("kernels/doc.go does not link to %s", subject(name))
		}
	}
}

var example = regexp.MustCompile(`(?ms)^func Example([A-Za-z0-9]+)\w*\(\) \{$(.*?)^\}`)

// A method or a constructor may appear in any Example of its type.
func TestEveryFunctionHasAnExample(t *testing.T) {
	files, err := fs.Glob(repository, "kernels/*_test.go")
	if err != nil {
		t.Fatal(err)
	}
	var examples [][]string
	for _, file := range files {
		examples = append(examples, example.FindAllStringSubmatch(read(t, file), -1)...)
	}
	for _, name := range testkit.ExportedBy(t, "../kernels") {
		if strings.HasSuffix(name, "arshalText") { // encoding/json calls these, and users do not
			continue
		}
		call := regexp.MustCompile(`\.` + name[strings.Index(name, ".")+1:] + `\b`)
		if !slices.ContainsFunc(examples, func(e []string) bool { return (e[1] == name || e[1] == subject(name)) && call.MatchString(e[2]) }) {
			t.Errorf("kernels.%s has no Example", name)
		}
	}
}
