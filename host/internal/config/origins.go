package config

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Origins is what a specialization block was evaluated from, less all that is or holds a secret. Each list is sorted.
type Origins struct {
	// File is the pipeline file, and VariableFiles are those of the command line, in its order.
	File              string
	VariableFiles     []string
	Locals, Variables []string
	Reads             []Read
}

// A Read is one use of the file system.
type Read struct {
	// By is the function or the attribute: file, rawfile, fileexists, fileset, source or static_file.
	By string
	// Path is resolved. For fileset it is the folder in which Pattern starts.
	Path, Pattern string
	// Absolute says that the path was not written from the pipeline file's folder.
	Absolute bool
}

// An origin marks a value with a local, a variable or a read that it came from, to see which reach sensitive().
type origin struct {
	namespace, name string
	read            Read
}

// A tracer evaluates a block again, and notes its origins.
type tracer struct {
	loader    *loader
	functions map[string]function.Function
	locals    map[string]cty.Value
	// found has every origin, and says whether it is a secret.
	found map[origin]bool
}

// Origins returns what all the keys of the specialization's block were evaluated from.
func (s *Spec) Origins() Origins {
	l := s.loader
	t := &tracer{
		loader: l, functions: maps.Clone(l.library()),
		locals: map[string]cty.Value{}, found: map[origin]bool{},
	}
	for _, name := range []string{"file", "rawfile", "fileexists", "fileset", "sensitive"} {
		t.functions[name] = t.traced(name)
	}
	body := s.block.Body.(*hclsyntax.Body)
	if forEach := body.Attributes["for_each"]; forEach == nil {
		t.body(body, nil)
	} else {
		_, marks := t.eval(forEach.Expr, nil).UnmarkDeep()
		for key, value := range l.forEach(forEach.Expr) {
			t.body(body, map[string]cty.Value{"key": cty.StringVal(key), "value": value.WithMarks(marks)})
		}
	}
	return t.origins()
}

func (t *tracer) origins() Origins {
	all := Origins{File: t.loader.path}
	for _, setting := range t.loader.settings {
		if setting.File != "" {
			all.VariableFiles = append(all.VariableFiles, setting.File)
		}
	}
	for one, isSecret := range t.found {
		switch {
		case isSecret:
		case one.namespace == "local":
			all.Locals = append(all.Locals, one.name)
		case one.namespace == "var":
			all.Variables = append(all.Variables, one.name)
		default:
			all.Reads = append(all.Reads, one.read)
		}
	}
	slices.Sort(all.Locals)
	slices.Sort(all.Variables)
	slices.SortFunc(all.Reads, func(a, b Read) int {
		return slices.Compare([]string{a.By, a.Path, a.Pattern}, []string{b.By, b.Path, b.Pattern})
	})
	return all
}

func (t *tracer) body(body *hclsyntax.Body, each map[string]cty.Value) {
	for name, attribute := range body.Attributes {
		if name == "for_each" {
			continue
		}
		v, _ := t.eval(attribute.Expr, each).UnmarkDeep()
		if (name == "source" || name == "static_file") && v.Type() == cty.String && v.IsKnown() && !v.IsNull() {
			t.note(origin{read: t.read(name, v.AsString())}, v, false)
		}
	}
	for _, block := range body.Blocks {
		t.body(block.Body, each)
	}
}

// eval reports no error, since the expression has been evaluated before.
func (t *tracer) eval(expr hcl.Expression, each map[string]cty.Value) cty.Value {
	ctx := t.loader.contextFor(expr, scope{each: each, artifacts: true})
	ctx.Functions = t.functions
	for _, namespace := range []string{"local", "var"} {
		given, isUsed := ctx.Variables[namespace]
		if !isUsed {
			continue
		}
		members := given.AsValueMap()
		for name, v := range members {
			if namespace == "local" {
				v = t.local(name)
			}
			isSecret := namespace == "var" && v.ContainsMarked()
			members[name] = t.note(origin{namespace: namespace, name: name}, v, isSecret)
		}
		ctx.Variables[namespace] = cty.ObjectVal(members)
	}
	v, _ := expr.Value(ctx)
	return v
}

func (t *tracer) local(name string) cty.Value {
	if _, done := t.locals[name]; !done {
		t.locals[name] = t.eval(t.loader.locals[name].Expr, nil)
	}
	return t.locals[name]
}

// note records an origin, and returns its value with a mark. Marks are slow, and only a file with secrets needs them.
func (t *tracer) note(one origin, v cty.Value, isSecret bool) cty.Value {
	t.found[one] = t.found[one] || isSecret
	if !t.loader.hasSecrets.Load() {
		return v
	}
	return v.Mark(one)
}

func (t *tracer) read(by, path string) Read {
	return Read{By: by, Path: t.loader.resolve(path), Absolute: filepath.IsAbs(t.loader.withoutModule(path))}
}

// traced wraps sensitive, or a function that reads.
func (t *tracer) traced(name string) function.Function {
	original := t.functions[name]
	params := original.Params()
	for i := range params {
		params[i].AllowMarked = true
	}
	return function.New(&function.Spec{
		Params: params,
		Type:   function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result, err := original.Call(args)
			if err != nil {
				return result, err
			}
			plain, marks := cty.TupleVal(args).UnmarkDeep()
			if name == "sensitive" {
				for mark := range marks {
					if one, ok := mark.(origin); ok {
						t.found[one] = true
					}
				}
				return result, nil
			}
			_, hasSecretPath := marks[sensitive]
			return t.note(origin{read: t.readBy(name, plain.AsValueSlice())}, result, hasSecretPath), nil
		},
	})
}

func (t *tracer) readBy(name string, args []cty.Value) Read {
	if name != "fileset" {
		return t.read(name, args[0].AsString())
	}
	l := t.loader
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(l.withoutModule(args[1].AsString()))))
	read := t.read(name, filepath.Join(l.withoutModule(args[0].AsString()), base))
	read.Pattern = pattern
	return read
}
