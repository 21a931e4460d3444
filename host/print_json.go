package host

import (
	"bufio"
	"strings"

	"github.com/nauxflow/nauxflow/host/internal/report"
)

// printRunJSON prints what [Host.printJSON] would, one specialization at a time: the text for 100,000 of them is
// larger than all else that a run holds.
func (h *Host) printRunJSON(result *report.Run) error {
	const list, indent = `"specializations": [`, "    "
	rest := *result
	rest.Specializations = []*report.Specialization{}
	frame, err := indentedJSON(rest, "")
	if err != nil {
		return err
	}
	before, after, _ := strings.Cut(h.withVersion(frame), list)
	// The writer keeps its first error, for Flush.
	out := bufio.NewWriter(h.Stdout)
	write := func(text string) { _, _ = out.Write(appendSafeJSON(nil, text)) }
	write(before + list)
	for i, specialization := range result.Specializations {
		element, err := indentedJSON(specialization, indent)
		if err != nil {
			return err
		}
		ending := ","
		if i == len(result.Specializations)-1 {
			ending = "\n  "
		}
		write("\n" + indent + strings.TrimSuffix(element, "\n") + ending)
	}
	write(after)
	return out.Flush()
}
