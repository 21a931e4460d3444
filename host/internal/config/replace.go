package config

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
)

// replace reads the attribute that has `nauxflow go` swap a function's body. The function keeps its signature, so
// the block may give it no static value, no key and no other name.
func (l *loader) replace(spec *Spec, content *hcl.BodyContent, s scope) {
	if spec.Replace = l.flag(content, "replace", s); !spec.Replace {
		return
	}
	refuse := func(at hcl.Range, what string) {
		l.fail(at, diag.New("BadUsage", "%s cannot go with replace, which keeps the function's name and parameters",
			what).Try("leave one of them out; with static values, write a go block and run nauxflow generate"))
	}
	for _, name := range []string{"for_each", "static", "static_file"} {
		if attribute := content.Attributes[name]; attribute != nil {
			refuse(attribute.NameRange, name)
		}
	}
	for _, block := range content.Blocks {
		if block.Type == "go" || block.Type == "stage" {
			refuse(block.DefRange, "a "+block.Type+" block")
		}
	}
	for _, earlier := range l.specs {
		isSameEntry := earlier.Replace && earlier.Entry == spec.Entry
		if isSameEntry && folder.RealPath(earlier.Source) == folder.RealPath(spec.Source) {
			l.fail(content.Attributes["entry"].Expr.Range(),
				diag.New("DuplicateBlock", "%s already replaces %s", earlier.Title, spec.Entry).
					Try("remove one of the two blocks"))
		}
	}
}
