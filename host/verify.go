package host

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// VerifyOptions are the flags of `nauxflow verify`.
type VerifyOptions struct {
	Bundle string
	// Against, if it has a File, is what the bundle must answer. Its Plugins are swapped
	// validators, which run after the stock ones; those in the file are never used.
	Against Project
	// Out, if set, gets the admitted files and fresh Go.
	Out string
}

// Verify has the validators judge a bundle from anywhere.
func (h *Host) Verify(ctx context.Context, o VerifyOptions) error {
	if o.Against.File == "" && len(o.Against.Vars)+len(o.Against.Only) > 0 {
		return problem.Invalid.Wrap(diag.New("BadUsage", "--var and --only need --against").Try("name the pipeline file that declares the bundle"))
	}
	_, specs, err := Project{File: o.Against.File, Vars: o.Against.Vars, Only: o.Against.Only}.load()
	if err != nil {
		return err
	}
	swapped, _, err := Project{Plugins: o.Against.Plugins}.load()
	if err != nil {
		return err
	}
	for name := range swapped.Plugins {
		if known := []string{"r0d", "equiv", "gogen"}; !slices.Contains(known, name) {
			return problem.Invalid.Wrap(diag.New("UnknownPlugin", "verify runs no plugin %.80q", name).Try("%s", diag.Suggest(name, known)))
		}
	}
	t, err := h.toolkit(ctx, toolkitOptions{plugins: swapped.Plugins})
	if err != nil {
		return err
	}
	defer t.close()
	a, err := t.admit(ctx, o.Bundle)
	if err != nil {
		return err
	}
	if a.labels == damagedLabels {
		h.warn("", a.labelWarnings())
	}
	v := &report.Verification{Status: "admitted", Bundle: o.Bundle, Unchecked: append([]string{}, a.Others...), Warnings: []string{}}
	if o.Against.File != "" {
		if err := a.compare(o, specs, v); err != nil {
			return err
		}
	}
	if o.Out != "" {
		if err := a.write(ctx, t, o.Out); err != nil {
			return err
		}
	}
	for _, validator := range a.Validators {
		v.Established = append(v.Established, report.Established{Validator: validator.Name, Means: validator.Establishes})
	}
	v.Parameters, v.Nodes, v.Identities = show.Bindings(a.source.Params(), a.question.Slots), report.NodesOf(a.Files), report.IdentitiesOf(a.Files)
	v.Stages, v.Enforced, v.Out = report.StagesOf(a.calls, t.catalog), t.enforced(), o.Out
	return h.result(v, v.Print)
}

// compare finds the specialization that the bundle answers: the one that its folder is
// named for, or else any. The declared source's names replace the bundle's.
func (a *admitted) compare(o VerifyOptions, specs []*config.Spec, v *report.Verification) error {
	dir, _ := filepath.Abs(o.Bundle)
	named := slices.DeleteFunc(slices.Clone(specs), func(s *config.Spec) bool { return !strings.HasSuffix(filepath.ToSlash(dir), "/"+s.Name) })
	if slices.SortFunc(named, func(a, b *config.Spec) int { return len(b.Name) - len(a.Name) }); len(named) > 0 {
		specs = named[:1]
	}
	var sources declare.Sources
	var err error
	for _, spec := range specs {
		var d *declare.Declared
		if d, err = declare.Read(spec, &sources); err != nil {
			return err
		}
		for _, validator := range a.Validators {
			err = cmp.Or(err, d.Locate(bundle.CheckAnswer(validator, a.Files, d.Question(), func(i int) string { return d.Params[i].Name })))
		}
		if err != nil {
			continue
		}
		v.Against = &report.Against{File: o.Against.File, Specialization: spec.Name, NotCompared: append([]string{}, slices.Sorted(maps.Keys(spec.Imported))...)}
		for _, path := range []string{o.Against.File, spec.Source, spec.StaticFile} {
			if path != "" && inside(o.Bundle, path) {
				v.Warnings = append(v.Warnings, path+" lies inside the bundle, so whoever made the bundle could have written it")
			}
		}
		source := *d.Source
		source.Names, a.source = source.NamesFor(spec.Title, nil), &source
		return nil
	}
	if len(specs) == 1 {
		return err
	}
	return problem.Refused.Wrap(diag.New("NoSuchDeclaration", "the bundle answers none of the %d specializations of %s", len(specs), o.Against.File).
		Try("do not deploy it; --only NAME shows how it differs from one"))
}

// inside reports whether a path lies within dir, as written or through links.
func inside(dir, path string) bool {
	within := func(resolve func(string) (string, error)) bool {
		dir, _ := resolve(dir)
		path, _ := resolve(path)
		relative, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(relative)
	}
	return within(filepath.Abs) || within(func(path string) (string, error) {
		path, _ = filepath.Abs(path)
		return filepath.EvalSymlinks(path)
	})
}

// write publishes the bytes that were admitted, and Go made from them.
func (a *admitted) write(ctx context.Context, t *toolkit, out string) error {
	names := canon.EncodeNames(a.source.NamesFor(a.source.Names.Title, a.question.Slots))
	outputs, err := t.callStock(ctx, stock.PrintGo, sdk.Artifacts{"program": a.Files[bundle.Residual], "names": names})
	if err != nil {
		return err
	}
	if out, err = filepath.Abs(out); err != nil {
		return err
	}
	files, root := maps.Clone(a.Files), folder.NewRoot(filepath.Dir(out))
	defer root.Close()
	files["go/residual.go"] = outputs["go"]
	return root.Publish(filepath.Base(out), files)
}
