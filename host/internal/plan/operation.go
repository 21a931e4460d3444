package plan

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/executable"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/sdk"
)

// resolve finds a stage's operation, and who runs it.
func (c *Catalog) resolve(stage *config.Stage) (*Step, error) {
	name, stock := stage.Plugin(), sdk.StockSignatures()
	if c.declared[name] == nil && !slices.Contains(StockNames(), name) && (folder.CheckName("", name) != nil || executable.Installed(name) == "") {
		return nil, mistake(stage.RunPlace, diag.New("UnknownOperation", "there is no operation %.80q", stage.Run).
			Try("%s Another plugin needs a plugin block", sentence(diag.Suggest(stage.Run, namesOf(stock)))))
	}
	provider := c.Provider(name)
	offered, err := provider.Operations()
	if err != nil {
		return nil, Blame(stage, err)
	}
	step := &Step{Stage: stage, Validator: bundle.ValidatorOf(stage.Run)}
	signature, isOffered := find(offered, stage.Run)
	usual, isStock := find(stock, stage.Run)
	if step.Signature = signature; isStock {
		step.Signature = usual
	}
	// A swapped validator runs after the stock one, which also keeps what the swap does not offer.
	if !provider.Stock && isStock && validates(name) && (step.Validator != nil || !isOffered) && slices.ContainsFunc(offered, func(s sdk.Signature) bool { return s.Plugin() == name }) {
		step.Providers = append(step.Providers, c.Installed(name))
	}
	if isOffered {
		step.Providers = append(step.Providers, provider)
	}
	switch {
	case len(step.Providers) == 0:
		return nil, mistake(stage.RunPlace, diag.New("UnknownOperation", "plugin %s has no operation %.80q", name, stage.Run).Try("%s", diag.Suggest(stage.Run, namesOf(offered))))
	case isOffered && isStock && (!samePorts(signature.Inputs, usual.Inputs) || !samePorts(signature.Outputs, usual.Outputs)):
		return nil, Blame(stage, diag.New("WrongSignature", "plugin %s describes %s with other inputs or outputs than the stock operation has", name, stage.Run).
			Try("offer the signature that `nauxflow plugins list` shows, or give the operation a name of its own"))
	}
	for _, port := range step.Signature.Outputs {
		if err := folder.CheckName("the output", port.Name); err != nil {
			return nil, Blame(stage, err)
		}
	}
	return step, nil
}

func sentence(s string) string {
	if s[len(s)-1] == '?' {
		return s
	}
	return s + "."
}

// Blame names a stage in a failure. A refusal speaks for itself.
func Blame(stage *config.Stage, err error) error {
	if problem.ClassOf(err) != problem.Failed {
		return err
	}
	return problem.Rewrite(err, func(d *diag.Diagnostic) { d.Message = "stage " + stage.Name + " (" + stage.Run + "): " + d.Message })
}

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

func samePorts(a, b []sdk.Port) bool {
	return len(a) == len(b) && !slices.ContainsFunc(b, func(p sdk.Port) bool { return !slices.Contains(a, p) })
}
