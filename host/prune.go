package host

import (
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
)

// reportUndeclared notes the results in the output folder that the file does not declare, and with --prune removes
// them. --only makes no difference, since the others are still declared.
func (r *run) reportUndeclared(result *report.Run) {
	found, _ := r.out.Undeclared(namesOf(r.file.Specs)) // if nothing was ever published, there is no folder
	for _, name := range found.Results {
		path := r.out.Path(name)
		if r.options.Keep != "" && folder.Inside(r.options.Keep, path) {
			continue
		}
		if r.options.Prune {
			err := r.out.Remove(name)
			if err == nil {
				result.Pruned = append(result.Pruned, path)
				continue
			}
			result.Warnings = append(result.Warnings, problem.Diagnostics(err)...)
		}
		result.Undeclared = append(result.Undeclared, path)
	}
}
