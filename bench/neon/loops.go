package main

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type instruction struct {
	address, target int64 // the target is 0 but for a branch
	text            string
}

type code []instruction

type function struct {
	name string
	code code
}

var (
	heading         = regexp.MustCompile(`^[0-9a-f]+ <.*/wavg\.(\w+)NEON(\.abi0)?>:`)
	instructionLine = regexp.MustCompile(`^ *([0-9a-f]+):\s+(.*?)(?:0x([0-9a-f]+) <.*)?$`)
	stackSlot       = regexp.MustCompile(`\[sp\b`)
	vectorRegister  = regexp.MustCompile(`\b[vq]\d+\b`)
)

// functions reads the generated functions out of llvm-objdump's listing.
func functions(listing []byte) (found []function) {
	for _, block := range strings.Split(string(listing), "\n\n") {
		name := heading.FindStringSubmatch(block)
		if name == nil {
			continue
		}
		f := function{name: name[1]}
		for line := range strings.SplitSeq(block, "\n") {
			if m := instructionLine.FindStringSubmatch(line); m != nil {
				address, _ := strconv.ParseInt(m[1], 16, 64)
				target, _ := strconv.ParseInt(m[3], 16, 64)
				f.code = append(f.code, instruction{address, target, m[2]})
			}
		}
		found = append(found, f)
	}
	return found
}

// innerLoops lists the loops that hold no other. A loop ends in a conditional branch backward;
// one without a condition returns from rare code.
func (f function) innerLoops() (loops []code) {
	var previousEnd int64
	for i, last := range f.code {
		if last.target == 0 || last.target > last.address || strings.HasPrefix(last.text, "b\t") || strings.HasPrefix(last.text, "adr") {
			continue
		}
		if first := i - int(last.address-last.target)/4; last.target > previousEnd && first >= 0 {
			loops = append(loops, f.code[first:i+1])
		}
		previousEnd = last.address
	}
	return loops
}

func largest(loops []code) []code {
	slices.SortStableFunc(loops, func(a, b code) int { return cmp.Compare(b.vectorInstructions(), a.vectorInstructions()) })
	return loops[:min(1, len(loops))]
}

func (c code) vectorInstructions() int { return c.count(vectorRegister) }

// spills counts the loads and stores of values that found no register.
func (c code) spills() int { return c.count(stackSlot) }

func (c code) count(pattern *regexp.Regexp) (n int) {
	for _, in := range c {
		if pattern.MatchString(in.text) {
			n++
		}
	}
	return n
}

// String is the code for an assembler, with every branch aimed at its start.
func (c code) String() string {
	lines := []string{"start:"}
	for _, in := range c {
		if in.target != 0 {
			in.text += "start"
		}
		lines = append(lines, in.text)
	}
	return strings.Join(lines, "\n") + "\n"
}
