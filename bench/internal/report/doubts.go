package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/wavg/wavg/bench/internal/workload"
)

// Doubts counts the measurements that should not be trusted.
type Doubts struct{ all, unsteady, pastLimit int }

// Mark returns what to write after the name of a measurement: nothing, or a sign that [Doubts.Explain] explains.
// The limit and the peers, with which ours are compared, may be nil.
func (d *Doubts) Mark(ours []*workload.Contender, limit *workload.Contender, peers ...*workload.Contender) string {
	const farPast = 1.25
	d.all++
	for _, c := range slices.Concat(ours, peers, []*workload.Contender{limit}) {
		if c != nil && c.Unsteady() {
			d.unsteady++
			return " (?)"
		}
	}
	for _, c := range ours {
		if limit != nil && c.Threads == 1 && limit.Nanoseconds > farPast*c.Nanoseconds {
			d.pastLimit++
			return " (!)"
		}
	}
	return ""
}

// Explain writes a line for each kind of doubt that there was.
func (d *Doubts) Explain(w io.Writer) (err error) {
	if d.unsteady > 0 {
		_, err = fmt.Fprintf(w, "(?) In %d of %d measurements the turns disagree too much to trust. Is the machine busy?\n", d.unsteady, d.all)
	}
	if d.pastLimit > 0 && err == nil {
		_, err = fmt.Fprintf(w, "(!) In %d of %d the kernel is far ahead of the bare loop, which is thus no limit there.\n", d.pastLimit, d.all)
	}
	return err
}
