package report

import (
	"strings"
	"testing"
	"time"

	"github.com/wavg/wavg/bench/internal/workload"
)

// taking is a contender whose turns take these times in rotation, without any passing.
func taking(turns ...time.Duration) *workload.Contender {
	turn := 0
	return &workload.Contender{Threads: 1, Timer: func(n int) time.Duration {
		turn++
		return time.Duration(n) * turns[turn%len(turns)]
	}}
}

func TestDoubtfulMeasurementsAreMarkedAndExplained(t *testing.T) {
	const ms = time.Millisecond
	for _, test := range []struct {
		name              string
		limit             *workload.Contender
		mark, explanation string
	}{
		{"steady", taking(ms, ms*11/10), "", ""},
		{"seldom interrupted", taking(ms, ms, ms, ms, ms, ms, ms, 9*ms), "", ""},
		{"mostly interrupted", taking(ms, 4*ms, 4*ms), " (?)", "In 1 of 1 measurements the turns disagree"},
		{"slow throughout", taking(4 * ms), " (!)", "no limit"},
	} {
		var (
			doubts Doubts
			out    strings.Builder
		)
		ours := taking(ms)
		workload.Race(100*ms, ours, test.limit)
		mark := doubts.Mark([]*workload.Contender{ours}, test.limit)
		if err := doubts.Explain(&out); err != nil || mark != test.mark || !strings.Contains(out.String(), test.explanation) || (mark == "") != (out.Len() == 0) {
			t.Errorf("%s: got %q and %q, error %v", test.name, mark, &out, err)
		}
	}
}
