package host

import (
	"bytes"
	"path/filepath"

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
	var a *show.Artifact
	if filepath.Ext(path) == ".nx" {
		source, err := declare.ReadSource(path, "")
		if err != nil {
			return err
		}
		a = &show.Artifact{Kind: sdk.KindProgram, Identity: canon.HashOf(source.Bytes), Text: syntax.Print(source.Program, source.Names)}
	} else {
		file, err := text.ReadBytes(path, maxShownSize)
		if err != nil {
			return err
		}
		if a, err = show.Of(file); err != nil {
			return problem.Rewrite(problem.Refused.Wrap(err), func(d *diag.Diagnostic) { d.Place.File = path })
		}
		if a.Kind == sdk.KindProgram {
			nameFromBundle(a, path, file)
		}
	}
	return h.result(a, func(p *text.Printer) { p.Print(a.String()) })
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
	}
}
