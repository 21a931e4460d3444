package constancy

import (
	"bytes"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// This file finds what sets a variable from outside its own package's code.

// embeddedIn returns the variables of a package that go:embed fills.
func (p *Program) embeddedIn(pkg *types.Package) map[*types.Var]bool {
	embedded := map[*types.Var]bool{}
	checked := p.source.Package(pkg.Path())
	for _, file := range checked.Files {
		for _, declaration := range file.Decls {
			group, isGroup := declaration.(*ast.GenDecl)
			if !isGroup {
				continue
			}
			// The directive may stand apart from its variable, anywhere after the declaration before.
			for _, spec := range group.Specs {
				declared, isValue := spec.(*ast.ValueSpec)
				if isValue && followsEmbed(file, declared) {
					variable, _ := checked.Info.Defs[declared.Names[0]].(*types.Var)
					embedded[variable] = true
				}
			}
		}
	}
	return embedded
}

// followsEmbed reports whether a go:embed directive comes before a declaration, with no other declaration between.
func followsEmbed(file *ast.File, declared *ast.ValueSpec) bool {
	if len(declared.Values) > 0 {
		return false
	}
	previous := file.Name.End()
	for node := range ast.Preorder(file) {
		if node.End() < declared.Pos() && !isComment(node) {
			previous = max(previous, node.End())
		}
	}
	return slices.ContainsFunc(file.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(comment *ast.Comment) bool {
			isBetween := previous <= comment.Pos() && comment.Pos() < declared.Pos()
			return isBetween && strings.HasPrefix(comment.Text, "//go:embed")
		})
	})
}

func isComment(node ast.Node) bool {
	switch node.(type) {
	case *ast.Comment, *ast.CommentGroup:
		return true
	}
	return false
}

var linkname = regexp.MustCompile(`(?m)^//go:linkname[ \t]+(\S+)[ \t]*(\S*)`)

// linkedTo returns the names in a package that a go:linkname directive outside the standard library mentions.
func (p *Program) linkedTo(pkg *types.Package) map[string]bool {
	linked := map[string]bool{}
	for other, source := range p.packages {
		for _, file := range slices.Concat(source.Files, source.Unbuilt) {
			if source.Standard || !bytes.Contains(file.Text, []byte("//go:linkname")) {
				continue
			}
			for _, match := range linkname.FindAllSubmatch(file.Text, -1) {
				local, remote := string(match[1]), string(match[2])
				if other == pkg {
					linked[local] = true
				}
				if name, isOfPackage := strings.CutPrefix(remote, pkg.Path()+"."); isOfPackage {
					linked[name] = true
				}
			}
		}
	}
	return linked
}

// writeInAnotherPackage finds a plain write to an exported variable, by an importer outside the standard library.
func (p *Program) writeInAnotherPackage(table *types.Var) (found *Doubt) {
	if !table.Exported() {
		return nil
	}
	for _, checked := range p.source.Packages {
		if p.isStandard(checked.Types) || !slices.Contains(checked.Types.Imports(), table.Pkg()) {
			continue
		}
		for _, file := range checked.Files {
			ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
				name, isName := node.(*ast.Ident)
				if !isName || checked.Info.Uses[name] != table {
					return true
				}
				var whole ast.Expr = name
				if qualified, ok := around[len(around)-1].(*ast.SelectorExpr); ok && qualified.Sel == name {
					whole, around = qualified, around[:len(around)-1]
				}
				if part, user := widen(whole, around); found == nil && isWrittenBy(user, part) {
					found = doubtAt(name.Pos(), "it is written here")
				}
				return true
			})
		}
	}
	return found
}
