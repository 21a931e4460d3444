// Package config reads pipeline files. It evaluates the HCL, and starts no plugin and
// reads no source. docs/pipelines.md describes the language.
//
// # Small differences from Terraform 1.11
//
// These work here, and are errors there: a default that calls a function, a validation that does not refer to its
// own variable, a variable named source, count or version, a for_each over a list of distinct strings, signum(0.5),
// contains(list, null), element of a tuple at -1, and fileexists of a folder, which is false.
//
// path.module and path.root are "." in the file's own folder, and absolute from any other. pow gives the same double
// as there unless that is whole, and then works to 480 bits, or exactly on whole numbers.
//
// A key that a variable's object type lacks is dropped with a warning. A name that is not declared is an error in
// --var, and a warning in a --var-file. Such a file has lines of NAME = VALUE, with no references or functions, or
// is a JSON object if its name ends in .json.
package config

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/pipelines"
)

// A File is an evaluated pipeline file.
type File struct {
	Plugins map[string]*Plugin
	// Pipelines has the file's own, in order.
	Pipelines []*Pipeline
	// Specs are in the file's order, and those of one block in the order of their keys.
	Specs []*Spec
	// Blocks counts the specialization blocks.
	Blocks int
	// GoBlocks has the go blocks, in the file's order.
	GoBlocks []*GoBlock
	// Warnings are of values that the file or its settings give, and that nothing takes.
	Warnings diag.List

	loader *loader
}

// Load reads a file, with the settings of its variables in the order that they were given.
func Load(path string, settings []Setting) (*File, error) {
	b, err := text.ReadBytes(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text.Of(b), settings)
}

// Parse is [Load] for a file that has been read.
func Parse(path, content string, settings []Setting) (*File, error) {
	l := newLoader(path, content)
	if err := l.readSettings(settings); err != nil {
		return nil, err
	}
	var file *File
	if err := l.guarded(func() { file = l.file() }); err != nil {
		return nil, problem.Invalid.Wrap(err)
	}
	return file, nil
}

// builtIn has the pipelines that ship with nauxflow, each read when it is first used.
var builtIn = sync.OnceValue(func() map[string]func() *Pipeline {
	byName := map[string]func() *Pipeline{}
	files, _ := fs.Glob(pipelines.Files, "*.hcl")
	for _, file := range files {
		byName[strings.TrimSuffix(file, ".hcl")] = sync.OnceValue(func() *Pipeline {
			content, _ := pipelines.Files.ReadFile(file)
			l := newLoader("(built in) "+file, string(content))
			return l.pipeline(l.parse(l.path).Blocks[0].AsHCLBlock())
		})
	}
	return byName
})

// BuiltIn returns one of the pipelines that ship with nauxflow.
func BuiltIn(name string) *Pipeline { return builtIn()[name]() }

var fileSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	named("variable"), {Type: "locals"}, {Type: "limits"}, named("plugin"), named("pipeline"), named("specialization"),
}}

func named(block string) hcl.BlockHeaderSchema {
	return hcl.BlockHeaderSchema{Type: block, LabelNames: []string{"name"}}
}

func (l *loader) file() *File {
	content := l.body(l.parse(l.path), fileSchema)
	variables := l.declareVariables(content.Blocks.OfType("variable"))
	locals := l.declareLocals(content.Blocks.OfType("locals"))
	l.validate(variables) // first, since a local may fail on a value that is not valid
	for _, v := range locals {
		l.localValue(v.Range, v)
	}

	f, limits := &File{Plugins: map[string]*Plugin{}, loader: l}, l.limits(content, scope{})
	for _, block := range content.Blocks.OfType("plugin") {
		f.Plugins[block.Labels[0]] = l.plugin(block)
	}
	known := maps.Clone(builtIn())
	for _, block := range content.Blocks.OfType("pipeline") {
		p := l.pipeline(block)
		f.Pipelines = append(f.Pipelines, p)
		known[p.Name] = func() *Pipeline { return p }
	}
	for _, block := range content.Blocks.OfType("specialization") {
		f.Specs = append(f.Specs, l.specializations(block, known, limits)...)
		l.specs = f.Specs
		f.Blocks++
	}
	f.GoBlocks, f.Warnings = l.goBlocks, l.warnings
	return f
}

// body checks a body against its schema, and that no block is there twice.
func (l *loader) body(body hcl.Body, schema *hcl.BodySchema) *hcl.BodyContent {
	content, diagnostics := body.Content(schema)
	l.check(diagnostics)
	seen := map[string]*hcl.Block{}
	for _, block := range content.Blocks {
		title := block.Type
		if len(block.Labels) > 0 {
			l.checkName(block.LabelRanges[0], "the name", block.Labels[0])
			title += " " + block.Labels[0]
		}
		mayRepeat := block.Type == "locals" || block.Type == "validation"
		if first := seen[title]; first != nil && !mayRepeat {
			l.fail(block.DefRange, alreadyDeclared(title, first.DefRange))
		}
		seen[title] = block
	}
	return content
}

func alreadyDeclared(what string, first hcl.Range) diag.Diagnostic {
	return diag.New("DuplicateBlock", "%s is already declared, on line %d", what, first.Start.Line).
		Try("rename or remove one")
}

func (l *loader) checkName(at hcl.Range, what, name string) {
	l.must(at, folder.CheckName(what, name))
}

// identifier returns the label of a block that expressions refer to.
func (l *loader) identifier(block *hcl.Block) string {
	if name := block.Labels[0]; !hclsyntax.ValidIdentifier(name) {
		l.fail(block.LabelRanges[0], diag.New("BadName", "%q cannot name a %s", name, block.Type).
			Try("use letters, digits, - and _, starting with a letter"))
	}
	return block.Labels[0]
}

func attributes(required []string, optional ...string) (schema []hcl.AttributeSchema) {
	for _, name := range slices.Concat(required, optional) {
		schema = append(schema, hcl.AttributeSchema{Name: name, Required: slices.Contains(required, name)})
	}
	return schema
}

// A Plugin is a plugin block.
type Plugin struct {
	process.Source
	Limits quota.Limits
	// pinsAreList says that sha256 is a list, to which pinning adds.
	pinsAreList bool
}
