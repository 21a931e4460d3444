package planner

import (
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// resolve finds a stage's operation, and who runs it.
func (c *Catalog) resolve(stage *config.Stage) (*Step, error) {
	name := stage.Plugin()
	if !c.exists(name) {
		suggestion := diag.Suggest(stage.Run, namesOf(sdk.StockSignatures()))
		return nil, mistake(stage.RunPlace, diag.New("UnknownOperation", "there is no operation %.80q", stage.Run).
			Try("%s Another plugin needs a plugin block", asSentence(suggestion)))
	}
	provider := c.Provider(name)
	offered, err := provider.Operations()
	if err != nil {
		return nil, blame(stage, err)
	}
	signature, isOffered := find(offered, stage.Run)
	usual, isStock := find(sdk.StockSignatures(), stage.Run)
	step := &Step{Stage: stage, Signature: signature}
	if isStock {
		step.Signature = usual
	}
	if isStock && stockAlsoRuns(provider, offered, stage.Run) {
		step.Providers = append(step.Providers, c.Installed(name))
	}
	if isOffered {
		step.Providers = append(step.Providers, provider)
	}
	if len(step.Providers) == 0 {
		unknown := diag.New("UnknownOperation", "plugin %s has no operation %.80q", name, stage.Run)
		return nil, mistake(stage.RunPlace, unknown.Try("%s", diag.Suggest(stage.Run, namesOf(offered))))
	}
	if isOffered && isStock && !sameSignature(signature, usual) {
		return nil, blame(stage, diag.New("WrongSignature",
			"plugin %s describes %s with other inputs or outputs than the stock operation has", name, stage.Run).
			Try("offer the signature that `nauxflow plugins list` shows, or give the operation a name of its own"))
	}
	for _, port := range step.Signature.Outputs {
		if err := folder.CheckName("the output", port.Name); err != nil {
			return nil, blame(stage, err)
		}
	}
	return step, nil
}

// exists reports whether a plugin is declared, stock or installed.
func (c *Catalog) exists(plugin string) bool {
	if c.declared[plugin] != nil || slices.Contains(stockPlugins(), plugin) {
		return true
	}
	return folder.CheckName("", plugin) == nil && process.Installed(plugin) != ""
}

// stockAlsoRuns reports whether the stock plugin does an operation although it has been swapped. That is so only for a
// plugin that validates: the stock one validates before the swapped one, and keeps the operations that the other lacks.
func stockAlsoRuns(swapped *Provider, offered []sdk.Signature, operation string) bool {
	if swapped.Stock || !validates(swapped.Name) {
		return false
	}
	offersAny := slices.ContainsFunc(offered, func(s sdk.Signature) bool { return s.Plugin() == swapped.Name })
	_, isOffered := find(offered, operation)
	isValidator := stock.RoleOf(operation) == stock.Validator
	return offersAny && (isValidator || !isOffered)
}

func asSentence(s string) string {
	if strings.HasSuffix(s, "?") {
		return s
	}
	return s + "."
}

func blame(stage *config.Stage, err error) error { return plan.Blame(stage.Name, stage.Run, err) }

func mistake(at diag.Place, d diag.Diagnostic) error {
	d.Place = at
	return problem.Invalid.Wrap(d)
}

func find(signatures []sdk.Signature, name string) (sdk.Signature, bool) {
	if i := slices.Index(namesOf(signatures), name); i >= 0 {
		return signatures[i], true
	}
	return sdk.Signature{}, false
}

func namesOf(signatures []sdk.Signature) (names []string) {
	for _, s := range signatures {
		names = append(names, s.Name)
	}
	return names
}

// sameSignature compares the ports of two operations, in any order.
func sameSignature(a, b sdk.Signature) bool {
	return samePorts(a.Inputs, b.Inputs) && samePorts(a.Outputs, b.Outputs)
}

func samePorts(a, b []sdk.Port) bool {
	return len(a) == len(b) && !slices.ContainsFunc(b, func(p sdk.Port) bool { return !slices.Contains(a, p) })
}
