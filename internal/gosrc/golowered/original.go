package golowered

import (
	"cmp"
	"fmt"
	"slices"
)

// An Original has the pieces of the glue's second file, which calls the original with an instance's static values.
// It is empty for a file that stands alone.
type Original struct {
	// Call is the file, less the function that makes each static value.
	Call    []byte
	Statics []Static
}

// A Static has two ways to make a static value in the user's program.
type Static struct {
	Parameter string
	// Rebuilt makes what the entry can read of the value that was recorded. It is not offered if the other
	// way is as good. Repeated calls the gocall again, or decodes the data again.
	Rebuilt, Repeated Making
	// Unshown is what Repeated would be, if all that is against it is that the gocall is not shown to give the same
	// value in every process. It is only for an original that is never used beside what is folded.
	Unshown Making
	// Secrets has the texts in Rebuilt, if the value is sensitive.
	Secrets []string
}

// A Making is a function of the glue, or else a clause that says why there is none.
type Making struct {
	Go     []byte
	WhyNot string
	// HoldsArguments says that Go has the whole of a gocall's arguments, and that those are more than numbers.
	HoldsArguments bool
}

// Compose returns the glue's second file, or says why there can be none. mustRepeat has the parameters for
// which the recorded value will not do, each with a clause that says why not.
func (o Original) Compose(mustRepeat map[string]string) (file []byte, whyNot string) {
	file = slices.Clone(o.Call)
	for _, static := range o.Statics {
		switch reason := static.whyNotCopied(mustRepeat); {
		case reason == "" && static.Rebuilt.Go != nil:
			file = append(file, static.Rebuilt.Go...)
		case static.Repeated.Go != nil:
			file = append(file, static.Repeated.Go...)
		default:
			return nil, fmt.Sprintf("the static value %s cannot be copied into the program, since %s; "+
				"nor can it be made again there, since %s", static.Parameter, reason, static.Repeated.WhyNot)
		}
	}
	return file, ""
}

// CopiesAny reports whether what Compose returns may hold a value that was recorded.
func (o Original) CopiesAny() bool {
	return slices.ContainsFunc(o.Statics, func(s Static) bool { return s.Rebuilt.WhyNot == "" && s.Rebuilt.Go != nil })
}

// Exposed has a clause for each static value whose gocall's arguments stand whole in what Compose returns.
func (o Original) Exposed(mustRepeat map[string]string) (clauses []string) {
	for _, static := range o.Statics {
		if reason := static.whyNotCopied(mustRepeat); reason != "" && static.Repeated.HoldsArguments {
			clauses = append(clauses, "the static value "+static.Parameter+" cannot be copied, since "+reason)
		}
	}
	return clauses
}

func (s Static) whyNotCopied(mustRepeat map[string]string) string {
	return cmp.Or(mustRepeat[s.Parameter], s.Rebuilt.WhyNot)
}
