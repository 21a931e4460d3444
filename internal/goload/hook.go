package goload

import (
	"fmt"
	"strings"
)

// A hook is the file that joins the helper to the source package.
type hook struct {
	// imports are lines of its import declaration.
	imports []string
	// generated has the expression for each job's generated function, if there is one yet.
	generated map[*Job]string
	// comparers has the expression for the helper.Comparer of each of those jobs, and declarations what they need.
	comparers    map[*Job]string
	declarations string
}

// hookText names each job's functions, and serves them once the package is initialized.
func (p *Package) hookText(h hook) []byte {
	var text, jobs, comparers strings.Builder
	fmt.Fprintf(&text, "%spackage %s\n\nimport (\n", languageLine, p.root.Name)
	fmt.Fprintf(&text, "nauxflowHelper %q\n_ %q\n", p.helperPath(), p.helperPath()+"/start")
	fmt.Fprintf(&text, "%s\n)\n%s\n", strings.Join(h.imports, "\n"), h.declarations)
	for number, job := range p.Jobs {
		if job.Err != nil {
			continue
		}
		var constructors strings.Builder
		for _, name := range job.constructors() {
			fmt.Fprintf(&constructors, "%q: %s, ", name, name)
		}
		fields := fmt.Sprintf("Entry: %s, Constructors: nauxflowHelper.Functions{%s}", job.callee(), &constructors)
		fmt.Fprintf(&text, "func nauxflowStubStatics%d(nauxflowKey string) ([]interface{}, bool) {\n"+
			"return nauxflowHelper.StubStatics(%[1]d, nauxflowKey, nauxflowHelper.Job{%s})\n}\n", number, fields)
		if generated, ok := h.generated[job]; ok {
			fields += fmt.Sprintf(", Generated: %s, Keyed: %t", generated, job.Keyed)
		}
		if comparer, ok := h.comparers[job]; ok {
			fmt.Fprintf(&comparers, "%d: %s,\n", number, comparer)
		}
		fmt.Fprintf(&jobs, "%d: {%s},\n", number, fields)
	}
	fmt.Fprintf(&text, "func init() {\nnauxflowHelper.Serve(map[int]nauxflowHelper.Job{\n%s}, "+
		"map[int]nauxflowHelper.Comparer{\n%s})\n}\n", &jobs, &comparers)
	return []byte(text.String())
}
