package simd

import (
	"fmt"
	"slices"
	"strings"
)

// tidyNEON joins neighbouring instructions that arm64 has one for.
func tidyNEON(text string) []byte {
	var tidy []string
	for line := range strings.Lines(text) {
		tidy = append(tidy, line)
		if joined, n := joinMoves(tidy); n > 0 {
			tidy = append(tidy[:len(tidy)-n], joined...)
		} else if joined, n := joinCountdown(tidy); n > 0 {
			tidy = append(tidy[:len(tidy)-n], joined...)
		}
	}
	return []byte(strings.Join(tidy, ""))
}

// A quadMove is a load or a store of a whole vector.
type quadMove struct {
	loads            bool
	register, offset int
	base             string
}

func parseQuadMove(line string) (m quadMove, ok bool) {
	words := strings.NewReplacer("(", " ", ")", " ").Replace(line)
	if _, err := fmt.Sscanf(words, "\tFMOVQ F%d, %d %s \n", &m.register, &m.offset, &m.base); err == nil {
		return m, true
	}
	_, err := fmt.Sscanf(words, "\tFMOVQ %d %s , F%d\n", &m.offset, &m.base, &m.register)
	m.loads = true
	return m, err == nil
}

// joinMoves makes a pair of the last two lines if they move neighbouring vectors. It says how many lines that replaces.
func joinMoves(lines []string) (joined []string, n int) {
	first, ok := parseQuadMove(lines[max(len(lines)-2, 0)])
	second, also := parseQuadMove(lines[len(lines)-1])
	if !ok || !also || first.loads != second.loads || first.base != second.base || second.offset != first.offset+16 ||
		first.offset%16 != 0 || first.offset < -1024 || first.offset >= 1024 || first.loads && first.register == second.register {
		return nil, 0
	}
	operands := []string{fmt.Sprintf("(F%d, F%d)", first.register, second.register), fmt.Sprintf("%d(%s)", first.offset, first.base)}
	if first.loads {
		slices.Reverse(operands)
	}
	return []string{"\t" + either(first.loads, "FLDPQ ", "FSTPQ ") + strings.Join(operands, ", ") + "\n"}, 2
}

// joinCountdown lets a branch on "at least 1" take the flags of the subtraction before it.
func joinCountdown(lines []string) (joined []string, n int) {
	var step, from, to, compared, target int
	last := lines[max(len(lines)-3, 0):]
	if _, err := fmt.Sscanf(strings.Join(last, ""), "\tSUB $%d, R%d, R%d\n\tCMP $1, R%d\n\tBGE l%d\n", &step, &from, &to, &compared, &target); err != nil || compared != to {
		return nil, 0
	}
	return []string{strings.Replace(last[0], "SUB", "SUBS", 1), strings.Replace(last[2], "BGE", "BGT", 1)}, 3
}
