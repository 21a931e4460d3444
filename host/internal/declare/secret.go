package declare

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// quoteNoValue are the codes of the host and of the stock stages whose messages hold only names, types and places.
var quoteNoValue = []diag.Code{
	"BudgetMismatch", "SourceMismatch", "StaticValueMismatch", "Unvalidated", "NoSandbox", "NoScratchFolder",
	"PluginDigestMismatch", "PluginMissing", "PluginNotCopied", "PluginReadsFiles", "FleetMismatch",
	"NotABundle", "NoEvidence", "IncompleteBundle", "BundleTooLarge", "NotARegularFile", "UnreadableFile",
	"ZeroBudget", "BudgetHardCapExceeded", "FrameBudgetExceeded", "UnknownStaticArgument",
	"UnsupportedProfileFeature", "UnsupportedLiveStaticValue", "UnsupportedStaticSlot", "UnsupportedCompleteResult",
}

// Withhold is for what stages said of a specialization that has a sensitive value. A stage may quote
// its input, or anything computed from it, so only the code and the place are kept of most diagnostics.
func Withhold(err error) error {
	const withheld = "the details are withheld, since they could show a sensitive value"
	return problem.Rewrite(err, func(d *diag.Diagnostic) {
		switch {
		case slices.Contains(quoteNoValue, d.Code):
		case d.Place.Budget != "":
			d.Message = d.Place.Budget + " is used up; " + withheld
			d.Hint = "raise that budget, or make fewer parameters static"
		default:
			d.Message = withheld
			d.Hint = "to see them, run again with a made-up value that is not marked sensitive"
		}
	})
}
