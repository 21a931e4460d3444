package host

import (
	"slices"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/memo"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// openMemo returns nil unless a run's result may be remembered. That needs every stage to be a stock one, since
// another may read anything, and no value to be sensitive. A run with --no-sandbox does not count for one without.
func (h *Host) openMemo(o RunOptions, file *config.File, specs []*config.Spec) *memo.Memo {
	stages := pluginsNamed(file)
	isOwn := func(name string) bool { return !slices.Contains(stock.Plugins(), name) }
	isAllStock := len(file.Plugins) == 0 && !slices.ContainsFunc(stages, isOwn)
	if o.NoCache || h.NoSandbox || !isAllStock || file.HasSecrets() {
		return nil
	}
	stages = append(stages, stock.PluginOf(stock.PrintFile))
	if slices.ContainsFunc(specs, func(spec *config.Spec) bool { return spec.IsGo }) {
		stages = append(stages, stock.PluginOf(stock.LowerGo))
	}
	slices.Sort(stages)
	tools, err := process.Digests(slices.Compact(stages))
	if err != nil {
		return nil // the run will report it
	}
	opened, err := memo.Open(tools)
	if err != nil {
		if log, _ := h.logger(h.Stderr, false); log != nil {
			log.Debug("nothing is remembered of this run", "cause", err)
		}
		return nil
	}
	return opened
}
