package host

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// VerifyOptions are the flags of `nauxflow verify`.
type VerifyOptions struct {
	// Bundle is a bundle, or with All, a folder of them.
	Bundle string
	// Against, if it has a File, is what the bundle must answer. Its Plugins are swapped validators, which run after
	// the stock ones, or a swapped printer for Out. The plugins that the file declares are never started.
	Against Project
	// Out, if set, gets the admitted files and fresh Go.
	Out string
	// Strict refuses what would otherwise be reported as unchecked.
	Strict bool
	// All checks that Bundle holds a bundle for each specialization of Against, and nothing else.
	All bool
}

// Verify has the validators judge a bundle from anywhere.
func (h *Host) Verify(ctx context.Context, o VerifyOptions) error {
	v, err := h.verifier(ctx, o)
	if err != nil {
		return err
	}
	defer v.close()
	h.warn("", v.file.Warnings)
	generatedErr := h.checkGenerated(ctx, v)
	if o.All {
		return h.printFolderVerification(ctx, v.wholeFolder(ctx, generatedErr))
	}
	result, err := v.single(ctx, generatedErr)
	if err != nil {
		return err
	}
	return h.result(result, result.Print)
}

// A verifier is one call of `nauxflow verify`.
type verifier struct {
	*toolkit
	options VerifyOptions
	// file is empty without --against.
	file *config.File
}

func (h *Host) verifier(ctx context.Context, o VerifyOptions) (*verifier, error) {
	against := o.Against
	if against.File == "" && (len(against.Vars) > 0 || len(against.Only) > 0 || o.All) {
		return nil, badUsage("name the pipeline file that declares the bundle",
			"--var, --only and --all need --against")
	}
	against.Plugins = nil
	file, specs, err := against.load()
	if err != nil {
		return nil, err
	}
	swapped, _, err := Project{Plugins: o.Against.Plugins}.load()
	if err != nil {
		return nil, err
	}
	swappable := stock.PluginsWithRole(stock.Validator, stock.Printer)
	for _, name := range slices.Sorted(maps.Keys(swapped.Plugins)) {
		if !slices.Contains(swappable, name) {
			return nil, problem.Invalid.Wrap(diag.New("UnknownPlugin", "verify runs no plugin %.80q", name).
				Try("%s", diag.Suggest(name, swappable)))
		}
	}
	t, err := h.toolkit(ctx, toolkitOptions{plugins: swapped.Plugins, specs: specs})
	if err != nil {
		return nil, err
	}
	return &verifier{toolkit: t, options: o, file: file}, nil
}

// single verifies one bundle, and writes what --out asks for. generatedErr is what is wrong with the generated files.
func (v *verifier) single(ctx context.Context, generatedErr error) (*report.Verification, error) {
	in, err := v.inspect(ctx, v.options.Bundle, specsNamedFor(v.options.Bundle, v.specs))
	if err != nil {
		return nil, err
	}
	in.doubts = append(in.doubts, v.wrongPins()...)
	if err := problem.Join(v.refuseIfStrict(in.doubts), generatedErr); err != nil {
		return nil, err
	}
	result := in.report()
	result.Warnings = append(result.Warnings, report.Sentences(v.file.Warnings)...)
	if v.options.Out == "" {
		return result, nil
	}
	out, err := filepath.Abs(v.options.Out)
	if err != nil {
		return nil, err
	}
	root := folder.NewRoot(filepath.Dir(out))
	defer root.Close()
	result.Out = v.options.Out
	return result, root.Publish(filepath.Base(out), in.clean)
}

// An inspection is of one bundle that the validators have admitted.
type inspection struct {
	*admitted
	verifier *verifier
	dir      string
	// against and spec are nil unless the bundle was compared with a declaration.
	against *report.Against
	spec    *config.Spec
	// unchecked lists the files that nothing trusted speaks for.
	unchecked []string
	// doubts say what could not be checked. They are warnings, or with --strict, errors.
	doubts diag.List
	// clean is what --out gets.
	clean bundle.Files
}

// inspect verifies the bundle in dir. With --against, it must answer one of some specializations.
func (v *verifier) inspect(ctx context.Context, dir string, candidates []*config.Spec) (*inspection, error) {
	a, err := v.admit(ctx, dir)
	if err != nil && slices.ContainsFunc(candidates, (*config.Spec).HasSecret) {
		return nil, declare.Withhold(err)
	}
	if err != nil {
		return nil, err
	}
	in := &inspection{admitted: a, verifier: v, dir: dir}
	if v.options.Against.File != "" {
		if err := in.compare(ctx, candidates); err != nil {
			return nil, err
		}
	}
	if err := in.checkOtherFiles(ctx); err != nil {
		return nil, err
	}
	return in, nil
}

func (in *inspection) doubt(d diag.Diagnostic) { in.doubts = append(in.doubts, d) }

func (v *verifier) refuseIfStrict(doubts diag.List) error {
	if !v.options.Strict {
		return nil
	}
	return problem.Refused.Wrap(doubts.Err())
}

// wrongPins hashes each plugin that the file pins, and starts none. A plugin that this machine lacks has not been
// used, so its pin does not matter.
func (v *verifier) wrongPins() diag.List {
	var wrong diag.List
	for _, name := range slices.Sorted(maps.Keys(v.file.Plugins)) {
		source := v.file.Plugins[name].Source
		if len(source.Pins) == 0 {
			continue
		}
		source.Read = nil // a pin does not cover these, and they need not be here
		if _, err := v.runner.Load(source); problem.ClassOf(err) == problem.Refused {
			mismatch := problem.Diagnostics(err)[0]
			mismatch.Message = fmt.Sprintf("plugin %s on this machine is not the one that %s pins",
				name, v.options.Against.File)
			wrong = append(wrong, mismatch)
		}
	}
	return wrong
}

// isSensitive takes every parameter of a Go source with a secret for one, since the lowering lays them out anew.
func (in *inspection) isSensitive(parameter string) bool {
	return in.spec != nil && (in.spec.Sensitive(parameter) || in.spec.IsGo && in.spec.HasSecret())
}

func (in *inspection) report() *report.Verification {
	result := &report.Verification{
		Status: "admitted", Bundle: in.dir, Against: in.against,
		Parameters: in.bindings(),
		Nodes:      report.NodesOf(in.Files), Identities: report.IdentitiesOf(in.Files),
		Unchecked: append([]string{}, in.unchecked...), Warnings: report.Sentences(in.doubts),
		Stages: report.StagesOf(in.calls, in.verifier.catalog), Enforced: in.verifier.enforced(),
	}
	for i, parameter := range result.Parameters {
		if parameter.Value != "" && in.isSensitive(parameter.Name) {
			result.Parameters[i].Value = "(sensitive)"
		}
	}
	for _, validator := range in.Validators {
		established := report.Established{Validator: validator.Name, Means: validator.Establishes}
		if in.source.Program.NeedsX3() {
			established.Means = validator.EstablishesInX3
		}
		result.Established = append(result.Established, established)
	}
	return result
}
