package main

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
)

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate(outputs)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if !bytes.Equal(read(t, name), want) {
			t.Errorf("%s is stale: run go generate ./...", name)
		}
	}
}

func TestEveryWordDecodesToItsComment(t *testing.T) {
	words := regexp.MustCompile(`WORD \$(\w+)(?: // (.*))?`).FindAllStringSubmatch(string(read(t, "kernels_arm64.s")), -1)
	if len(words) == 0 {
		t.Fatal("found no WORD")
	}
	for _, word := range words {
		bits, err := strconv.ParseUint(word[1], 0, 32)
		if err != nil {
			t.Fatal(err)
		}
		instruction, err := arm64asm.Decode(binary.LittleEndian.AppendUint32(nil, uint32(bits)))
		if got := strings.ReplaceAll(arm64asm.GNUSyntax(instruction), "#", ""); err != nil || got != word[2] {
			t.Errorf("%s decodes to %q (error: %v)", word[0], got, err)
		}
	}
}

// TestAVX2HoldsNoAVX512 reads the assembler's listing. In 64-bit code an instruction needs AVX-512
// only if it names a mask register or starts with the EVEX prefix, as all do that name Z or Y16 and up.
func TestAVX2HoldsNoAVX512(t *testing.T) {
	cmd := exec.Command("go", "build", "-asmflags=-S", ".")
	cmd.Dir, cmd.Env = root, append(os.Environ(), "GOARCH=amd64")
	listing, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	var (
		function    = regexp.MustCompile(`(?m)^\S+(AVX2|AVX512) STEXT.*\n(?:\t.*\n)+`)
		instruction = regexp.MustCompile(`(?m)^\t0x\w+ 0*(\d+) \(.*\)\t([VK].*)`)
		dump        = regexp.MustCompile(`(?m)^\t0x\w+((?: [0-9a-f]{2})+)  `)
	)
	found := map[string][]string{}
	for _, fn := range function.FindAllStringSubmatch(string(listing), -1) {
		var code []string
		for _, line := range dump.FindAllStringSubmatch(fn[0], -1) {
			code = append(code, strings.Fields(line[1])...)
		}
		for _, i := range instruction.FindAllStringSubmatch(fn[0], -1) {
			if offset, _ := strconv.Atoi(i[1]); code[offset] == "62" || i[2][0] == 'K' {
				found[fn[1]] = append(found[fn[1]], i[0])
			}
		}
	}
	if len(found["AVX512"]) == 0 {
		t.Error("found no AVX-512 in the AVX-512 loops, so the listing is misread")
	}
	for _, line := range found["AVX2"] {
		t.Errorf("an AVX2 loop holds AVX-512:%s", line)
	}
}
