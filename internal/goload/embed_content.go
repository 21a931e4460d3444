package goload

import (
	"go/ast"
	"go/constant"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/diag"
)

// checkEmbedded refuses a job whose values could depend on the content of an embedded file that the
// helper program does not have as the user's program will: one that is yet to be generated, or one that
// is changed to make the helper. The names of such files are right, so code may list them.
func (p *Package) checkEmbedded(job *Job) error {
	var code []body
	for _, e := range p.embeddings {
		unsettled := slices.DeleteFunc(slices.Clone(e.files), func(name string) bool {
			return !p.differsInHelper(filepath.Join(e.folder, name))
		})
		if len(unsettled) == 0 {
			continue
		}
		if code == nil {
			code = p.codeBehind(job)
		}
		variable := p.Program.Package(e.packagePath).Types.Scope().Lookup(e.variable)
		if use := contentUse(code, variable, unsettled); use != nil {
			fault := diag.New("EmbedsGenerated", "%s embeds %s, whose content is not settled until nauxflow "+
				"has generated, and %s may depend on that content", e.variable, unsettled[0], job.Entry).
				Try("narrow the //go:embed pattern so that it matches no Go file, as in `//go:embed data/*`")
			position := p.Program.Fset.PositionFor(use.Pos(), false)
			fault.Place = diag.Place{File: p.Path(position.Filename), Line: position.Line, Column: position.Column}
			return fault
		}
	}
	return nil
}

// differsInHelper reports whether the helper program has other bytes for a file than the user's program will.
func (p *Package) differsInHelper(file string) bool {
	for _, job := range p.Jobs {
		holdsStub := job.needsStub() && job.entry != nil && p.Path(p.Program.PlaceOf(job.entry.Pos()).File) == file
		if holdsStub || slices.Contains(p.written(job), file) {
			return true
		}
	}
	return slices.ContainsFunc(p.embeddings, func(e embedding) bool { return e.source == file && p.seesHelper(e) })
}

// codeBehind returns the code outside the standard library that may have a part in a job's values: its
// entry and constructors, what initializes or may assign the variables that they read, and all that these call.
func (p *Package) codeBehind(job *Job) []body {
	all := newDeclarations(p.Program)
	r := newReach(p, all)
	r.function(job.entry)
	for _, name := range job.constructors() {
		r.function(p.Program.Target().Types.Scope().Lookup(name).(*types.Func))
	}
	var parts []body
	for _, found := range all.all {
		if r.standard(found.node.Pos()) {
			continue
		}
		group, isGroup := found.node.(*ast.GenDecl)
		if !isGroup {
			parts = append(parts, found)
			continue
		}
		for _, spec := range group.Specs {
			found.node = spec
			parts = append(parts, found)
		}
	}
	for before := -1; before != len(r.seen); {
		before = len(r.seen)
		for _, part := range parts {
			if initializes(part, r.isVariable) {
				r.body(part)
			}
		}
	}
	return slices.DeleteFunc(parts, func(part body) bool { return !r.seen[part.node] })
}

// initializes reports whether a declaration is an init function, declares one of some variables, or
// is run only for its effects, as `var _ = register()` is.
func initializes(part body, variables map[*types.Var]bool) bool {
	switch node := part.node.(type) {
	case *ast.FuncDecl:
		return node.Recv == nil && node.Name.Name == "init"
	case *ast.ValueSpec:
		return slices.ContainsFunc(node.Names, func(name *ast.Ident) bool {
			variable, _ := part.info.Defs[name].(*types.Var)
			return name.Name == "_" || variables[variable]
		})
	}
	return false
}

// contentUse returns a use of an embedding variable that may read one of some files, or nil.
func contentUse(code []body, variable types.Object, files []string) *ast.Ident {
	harmless := map[*ast.Ident]bool{}
	var uses []*ast.Ident
	asksSize := false
	for _, part := range code {
		for node := range ast.Preorder(part.node) {
			switch node := node.(type) {
			case *ast.CallExpr:
				harmless[namesOnly(part.info, node, files)] = true
			case *ast.Ident:
				used := part.info.Uses[node]
				if used == variable {
					uses = append(uses, node)
				}
				method, _ := used.(*types.Func)
				asksSize = asksSize || method != nil && method.FullName() == "(io/fs.FileInfo).Size"
			}
		}
	}
	for _, use := range uses {
		if asksSize || !harmless[use] {
			return use
		}
	}
	return nil
}

// namesOnly returns the name of the file system in a call that only lists it, or that
// opens a fixed path which is none of some files, nor a folder above one. For any other call it returns nil.
func namesOnly(info *types.Info, call *ast.CallExpr, files []string) *ast.Ident {
	callee, _ := typeutil.Callee(info, call).(*types.Func)
	if callee == nil || callee.Pkg() == nil || !slices.Contains([]string{"embed", "io/fs"}, callee.Pkg().Path()) {
		return nil
	}
	operands := call.Args
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && callee.Signature().Recv() != nil {
		operands = slices.Concat([]ast.Expr{method.X}, operands)
	}
	if len(operands) < 2 {
		return nil
	}
	if !slices.Contains([]string{"ReadDir", "Glob", "WalkDir"}, callee.Name()) {
		fixed := info.Types[operands[1]].Value
		if fixed == nil || fixed.Kind() != constant.String {
			return nil
		}
		opened := constant.StringVal(fixed)
		holds := func(file string) bool { return opened == "." || strings.HasPrefix(file+"/", opened+"/") }
		if slices.ContainsFunc(files, holds) {
			return nil
		}
	}
	if qualified, ok := operands[0].(*ast.SelectorExpr); ok {
		return qualified.Sel
	}
	name, _ := operands[0].(*ast.Ident)
	return name
}
