package docs_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var walk = flag.Bool("walk", false, "add the kernel of adding-a-kernel.md to a copy of the repository")

// The Go blocks of walkPage are new code. The first line of each says where it goes.
const walkPage = "docs/adding-a-kernel.md"

var walkStep = regexp.MustCompile("(?ms)^```(?:sh|go\n// (\\S+\\.go), (?:at the end|after the line with ([^\n]+)))\n(.*?)^```")

func TestWalkAddsAKernel(t *testing.T) {
	if !*walk {
		t.Skip("needs -walk, and qemu-aarch64")
	}
	section := read(t, walkPage)
	steps := walkStep.FindAllStringSubmatch(section, -1)
	if blocks := strings.Count(section, "```") / 2; blocks == 0 || len(steps) != blocks {
		t.Fatalf("understood %d of the walk's %d blocks", len(steps), blocks)
	}
	root := t.TempDir()
	if err := os.CopyFS(root, repository); err != nil {
		t.Fatal(err)
	}
	for _, step := range steps {
		file, after, code := step[1], step[2], step[3]
		if file == "" {
			shell := exec.Command("sh", "-exc", code)
			shell.Dir, shell.Env = root, append(os.Environ(), "GOFLAGS=-buildvcs=false "+os.Getenv("GOFLAGS"))
			output, err := shell.CombinedOutput()
			t.Logf("%s", output)
			if err != nil {
				t.Fatal(err)
			}
			continue
		}
		insert(t, filepath.Join(root, file), after, code)
	}
}

// insert puts code after the first line that holds some text or, if that is empty, at the end of the file.
func insert(t *testing.T, file, after, code string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(string(text)))
	if after == "" {
		lines = append(lines, "\n", code)
	} else if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, after) }); at >= 0 {
		lines = slices.Insert(lines, at+1, code)
	} else {
		t.Fatalf("%s has no line with %s", file, after)
	}
	if err := os.WriteFile(file, []byte(strings.Join(lines, "")), 0o666); err != nil {
		t.Fatal(err)
	}
}
