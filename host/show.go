package host

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/sdk"
)

const maxShownSize = 256 << 20

// Show prints any artifact, and a .nx file as the Core that it compiles to.
func (h *Host) Show(path string) error {
	describe := describeArtifact
	if strings.EqualFold(filepath.Ext(path), ".nx") {
		describe = describeSource
	}
	a, err := describe(path)
	if err != nil {
		return err
	}
	h.warn("", a.Warnings)
	return h.result(a, func(p *text.Printer) { p.Print(a.String()) })
}

func describeSource(path string) (*show.Artifact, error) {
	source, err := declare.ReadSource(path, "")
	if err != nil {
		return nil, err
	}
	return &show.Artifact{
		Kind: sdk.KindProgram, Identity: canon.HashOf(source.Bytes),
		Text: syntax.Print(source.Program, source.Names), Warnings: source.Warnings,
	}, nil
}

func describeArtifact(path string) (*show.Artifact, error) {
	file, err := text.ReadBytes(path, maxShownSize)
	if err != nil {
		return nil, err
	}
	a, err := show.Of(file)
	if err != nil {
		return nil, problem.Rewrite(problem.Refused.Wrap(err), func(d *diag.Diagnostic) { d.Place.File = path })
	}
	if a.Kind == sdk.KindProgram {
		nameFromBundle(a, path, file)
	}
	return a, nil
}

// nameFromBundle prints a program with the names beside it, if they are its own or its source's.
func nameFromBundle(a *show.Artifact, path string, file []byte) {
	beside := func(name string) []byte {
		b, _ := text.ReadBytes(filepath.Join(filepath.Dir(path), name), maxShownSize)
		return b
	}
	names, err := canon.DecodeNames(beside(bundle.Names))
	if err != nil {
		return
	}
	p, _ := canon.DecodeProgram(file)
	isSource := bytes.Equal(file, beside(bundle.Source))
	if isSource || filepath.Base(path) == bundle.Residual {
		a.Text = show.Residual(p, names, isSource || beside(bundle.B0Request) != nil)
		a.Warnings = diag.List{uncheckedLabels()}
	}
}
