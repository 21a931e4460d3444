package load

import (
	"fmt"
	"strings"
)

// A Hook is the file that joins the helper to the source package.
type Hook struct {
	// Imports are lines of its import declaration.
	Imports []string
	// Generated has the expression for each job's generated function, if there is one yet.
	Generated map[*Job]string
	// Comparers has the expression for the helper.Comparer of each of those jobs, and Declarations what they need.
	Comparers    map[*Job]string
	Declarations string
}

// HookText names each job's functions, and serves them once the package is initialized.
func (p *Package) HookText(h Hook) []byte {
	var text, jobs, comparers strings.Builder
	fmt.Fprintf(&text, "%spackage %s\n\nimport (\n", LanguageLine, p.Root.Name)
	fmt.Fprintf(&text, "nauxflowHelper %q\n_ %q\n", p.HelperPath(), p.HelperPath()+"/start")
	fmt.Fprintf(&text, "%s\n)\n%s\n", strings.Join(h.Imports, "\n"), h.Declarations)
	for number, job := range p.Jobs {
		if job.Err != nil {
			continue
		}
		var constructors strings.Builder
		for _, name := range job.Constructors() {
			fmt.Fprintf(&constructors, "%q: %s, ", name, name)
		}
		fields := fmt.Sprintf("Entry: %s, Constructors: nauxflowHelper.Functions{%s}", job.Callee(), &constructors)
		fmt.Fprintf(&text, "func nauxflowStubStatics%d(nauxflowKey string) ([]interface{}, bool) {\n"+
			"return nauxflowHelper.StubStatics(%[1]d, nauxflowKey, nauxflowHelper.Job{%s})\n}\n", number, fields)
		if generated, ok := h.Generated[job]; ok {
			fields += fmt.Sprintf(", Generated: %s, Keyed: %t", generated, job.Keyed)
		}
		if comparer, ok := h.Comparers[job]; ok {
			fmt.Fprintf(&comparers, "%d: %s,\n", number, comparer)
		}
		fmt.Fprintf(&jobs, "%d: {%s},\n", number, fields)
	}
	fmt.Fprintf(&text, "func init() {\nnauxflowHelper.Serve(map[int]nauxflowHelper.Job{\n%s}, "+
		"map[int]nauxflowHelper.Comparer{\n%s})\n}\n", &jobs, &comparers)
	return []byte(text.String())
}
