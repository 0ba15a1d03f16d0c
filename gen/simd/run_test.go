package simd

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wavg/wavg/kernels"
)

// program runs each loop on the operands in its first argument, and prints the bits of Out.
const program = `package main

import ("encoding/json"; "math"; "os")

type operands struct {
	X, Y, Z, Out [32]float32
	N            int
}

func main() {
	var results [][16]uint32
	for _, loop := range loops {
		var o operands
		json.Unmarshal([]byte(os.Args[1]), &o)
		loop(&o)
		var out [16]uint32
		for i := range out {
			out[i] = math.Float32bits(o.Out[i])
		}
		results = append(results, out)
	}
	json.NewEncoder(os.Stdout).Encode(results)
}
`

// TestOperations assembles a small loop for every operation, and runs it on each target that this machine can.
func TestOperations(t *testing.T) {
	cases := opCases()
	var loops []Loop
	for _, c := range cases {
		loops = append(loops, c.loop())
	}
	amd64, err := AMD64(loops, "gc")
	if err != nil {
		t.Fatal(err)
	}
	for _, target := range []string{"AVX2", "AVX512", "NEON"} {
		t.Run(target, func(t *testing.T) {
			source, list := program, ""
			for _, l := range loops {
				source += fmt.Sprintf("func %s(args *operands)\n", l.Symbol(target))
				list += l.Symbol(target) + ",\n"
			}
			results := run(t, target, map[string]string{
				"go.mod":        "module loops\ngo 1.24",
				"main.go":       source + "var loops = []func(*operands){\n" + list + "}",
				"loops_amd64.s": string(amd64),
				"loops_arm64.s": string(ARM64(loops, "gc")),
			})
			for n, c := range cases {
				for i, bits := range results[n] {
					got, want := math.Float32frombits(bits), c.want(i)
					if bothNaN := got != got && want != want; !bothNaN && bits != math.Float32bits(want) {
						t.Errorf("%s: lane %d is %v, want %v", c.name, i, got, want)
						break
					}
				}
			}
		})
	}
}

func run(t *testing.T, target string, files map[string]string) (results [][WideLanes]uint32) {
	args, arch := []string{"run"}, runtime.GOARCH
	if kernels.SetPath(strings.ToLower(target)) != nil {
		if _, err := exec.LookPath("qemu-aarch64"); err != nil || target != "NEON" {
			t.Skip("this machine cannot run it")
		}
		args, arch = append(args, "-exec=qemu-aarch64"), "arm64"
	}
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	operands, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", append(args, ".", string(operands))...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "GOARCH="+arch), t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output, &results); err != nil {
		t.Fatal(err)
	}
	return results
}
