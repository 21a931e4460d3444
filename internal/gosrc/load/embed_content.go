package load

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
	var code []Body
	for _, e := range p.Embeddings {
		unsettled := slices.DeleteFunc(slices.Clone(e.Files), func(name string) bool {
			return !p.DiffersInHelper(filepath.Join(e.Folder, name))
		})
		if len(unsettled) == 0 {
			continue
		}
		if code == nil {
			code = p.codeBehind(job)
		}
		variable := p.Program.Package(e.PackagePath).Types.Scope().Lookup(e.Variable)
		if use := contentUse(code, variable, unsettled); use != nil {
			fault := diag.New("EmbedsGenerated", "%s embeds %s, whose content is not settled until nauxflow "+
				"has generated, and %s may depend on that content", e.Variable, unsettled[0], job.Entry).
				Try("narrow the //go:embed pattern so that it matches no Go file, as in `//go:embed data/*`")
			position := p.Program.Fset.PositionFor(use.Pos(), false)
			fault.Place = diag.Place{File: p.Path(position.Filename), Line: position.Line, Column: position.Column}
			return fault
		}
	}
	return nil
}

// DiffersInHelper reports whether the helper program has other bytes for a file than the user's program will.
func (p *Package) DiffersInHelper(file string) bool {
	for _, job := range p.Jobs {
		holdsStub := job.NeedsStub() && job.Function != nil &&
			p.Path(p.Program.PlaceOf(job.Function.Pos()).File) == file
		if holdsStub || slices.Contains(p.written(job), file) {
			return true
		}
	}
	return slices.ContainsFunc(p.Embeddings, func(e Embedding) bool { return e.source == file && p.seesHelper(e) })
}

// codeBehind returns the code outside the standard library that may have a part in a job's values: its
// entry and constructors, what initializes or may assign the variables that they read, and all that these call.
func (p *Package) codeBehind(job *Job) []Body {
	all := NewBodies(p.Program)
	r := NewReach(p, all)
	r.AddFunction(job.Function)
	for _, name := range job.Constructors() {
		r.AddFunction(p.Program.Target().Types.Scope().Lookup(name).(*types.Func))
	}
	var parts []Body
	for _, found := range all.all {
		if r.standard(found.Node.Pos()) {
			continue
		}
		group, isGroup := found.Node.(*ast.GenDecl)
		if !isGroup {
			parts = append(parts, found)
			continue
		}
		for _, spec := range group.Specs {
			found.Node = spec
			parts = append(parts, found)
		}
	}
	for before := -1; before != len(r.Seen); {
		before = len(r.Seen)
		for _, part := range parts {
			if initializes(part, r.IsVariable) {
				r.AddBody(part)
			}
		}
	}
	return slices.DeleteFunc(parts, func(part Body) bool { return !r.Seen[part.Node] })
}

// initializes reports whether a declaration is an init function, declares one of some variables, or
// is run only for its effects, as `var _ = register()` is.
func initializes(part Body, variables map[*types.Var]bool) bool {
	switch node := part.Node.(type) {
	case *ast.FuncDecl:
		return node.Recv == nil && node.Name.Name == "init"
	case *ast.ValueSpec:
		return slices.ContainsFunc(node.Names, func(name *ast.Ident) bool {
			variable, _ := part.Info.Defs[name].(*types.Var)
			return name.Name == "_" || variables[variable]
		})
	}
	return false
}

// contentUse returns a use of an embedding variable that may read one of some files, or nil.
func contentUse(code []Body, variable types.Object, files []string) *ast.Ident {
	harmless := map[*ast.Ident]bool{}
	var uses []*ast.Ident
	asksSize := false
	for _, part := range code {
		for node := range ast.Preorder(part.Node) {
			switch node := node.(type) {
			case *ast.CallExpr:
				harmless[namesOnly(part.Info, node, files)] = true
			case *ast.Ident:
				used := part.Info.Uses[node]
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
