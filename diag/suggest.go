package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest returns a hint for a name that is not among those known: the nearest one if
// it looks like a slip, and otherwise the choices.
func Suggest(name string, known []string) string {
	const mostListed, longest = 12, 100
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	best, least := "", min(len(name)/3+2, 4)
	for _, candidate := range known {
		if len(name) > longest || len(candidate) > longest {
			continue
		}
		distance := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil)
		if distance < least && distance < len(name) {
			best, least = candidate, distance
		}
	}
	switch {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(known) == 0:
		return "there are none to choose from"
	case len(known) > mostListed:
		known = append(known[:mostListed], "...")
	}
	return fmt.Sprintf("the choices are: %.500s", strings.Join(known, ", "))
}
