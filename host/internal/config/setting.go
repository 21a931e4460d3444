package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Setting is a --var, which has a Name and its Text, or a --var-file, which has a File.
// Of several that set one variable, the last wins.
type Setting struct {
	Name, Text string
	File       string
}

// An assignment is what a setting gives one variable.
type assignment struct {
	// expr is from a file. If it is nil, text is from the command line.
	expr hcl.Expression
	text string
}

// readSettings reads the files that settings name.
func (l *loader) readSettings(settings []Setting) error {
	l.settings = settings
	for _, setting := range settings {
		if setting.File == "" {
			continue
		}
		b, err := text.ReadBytes(setting.File, MaxFileSize)
		if err != nil {
			return err
		}
		l.contents[setting.File] = text.Of(b)
	}
	return nil
}

// assignments returns the last for each variable. As in Terraform, a name that is not
// declared is an error in a --var, and a warning in a file, which several projects may share.
func (l *loader) assignments(declared []string) map[string]assignment {
	all, isDeclared := map[string]assignment{}, map[string]bool{}
	for _, name := range declared {
		isDeclared[name] = true
	}
	unknown := func(name string) diag.Diagnostic {
		return diag.New("UnknownVariable", "%s declares no variable %.80q", l.path, name).
			Try("%s", diag.Suggest(name, declared))
	}
	for _, setting := range l.settings {
		if setting.File == "" {
			name := cty.NormalizeString(setting.Name)
			if !isDeclared[name] {
				l.fail(hcl.Range{Filename: "--var " + name}, unknown(name))
			}
			all[name] = assignment{text: setting.Text}
			continue
		}
		for _, attribute := range l.variableFile(setting.File) {
			name := cty.NormalizeString(attribute.Name)
			if !isDeclared[name] && len(l.warnings) < mostWarnings {
				l.warn(attribute.NameRange, unknown(name))
			}
			all[name] = assignment{expr: attribute.Expr}
		}
	}
	return all
}

// variableFile parses a file of variables, which is JSON if its name says so.
func (l *loader) variableFile(path string) []*hcl.Attribute {
	l.readingSecret.Store(l.hasSecrets.Load())
	defer l.readingSecret.Store(false)
	var body hcl.Body
	if strings.HasSuffix(strings.ToLower(path), ".json") {
		body = l.parseJSON(path)
	} else {
		body = l.parse(path)
	}
	attributes, diagnostics := body.JustAttributes()
	l.check(diagnostics)
	if len(attributes) == 0 {
		l.warn(hcl.Range{Filename: path}, diag.New("EmptyFile", "%s sets no variable", path).
			Try("check that it is the file you meant, and that whatever wrote it succeeded"))
	}
	return inFileOrder(slices.Collect(maps.Values(attributes)))
}

func (l *loader) parseJSON(path string) hcl.Body {
	content := l.contents[path]
	l.evaluating(hcl.Range{Filename: path, Start: hcl.InitialPos})
	if offset, err := hclfunc.CheckJSON(content); err != nil {
		fault := diag.New("BadJSON", "this cannot be read as JSON: %v", err).
			Try("JSON has no comments, no repeated keys and no comma before a closing bracket")
		if l.readingSecret.Load() {
			fault.Message = "this cannot be read as JSON; " + withheld
		}
		at := diag.PlaceIn(path, content, offset)
		l.fail(hcl.Range{Filename: path, Start: hcl.Pos{Line: at.Line, Column: at.Column, Byte: offset}}, fault)
	}
	l.findChangedJSON(path)
	file, diagnostics := json.Parse([]byte(content), path)
	l.check(diagnostics)
	return file.Body
}

func inFileOrder(attributes []*hcl.Attribute) []*hcl.Attribute {
	slices.SortFunc(attributes, func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	return attributes
}

// constant evaluates an expression from a file of variables, which may use no name and no function.
func (l *loader) constant(expr hcl.Expression) cty.Value {
	l.evaluating(expr.Range())
	v, diagnostics := expr.Value(nil)
	l.check(diagnostics)
	l.checkSize(expr.Range(), v)
	l.noteChangedLiteral(expr)
	return v
}
