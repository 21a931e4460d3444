package gostale

import (
	"fmt"
	"go/ast"
	"strings"
)

// value returns the type and the value of one constant or variable, and what else gives them their meaning.
// One in a group does not depend on its neighbours, unless Go says so.
func (c *checker) value(d *declaration) (parts []ast.Node, extra string) {
	group, spec, i := d.top.(*ast.GenDecl), d.node.(*ast.ValueSpec), 0
	for spec.Names[i].Name != d.name {
		i++
	}
	extra = group.Tok.String()
	if extra == "const" && (spec.Values == nil || c.usesIota(spec)) {
		c.need("iota")
		position := 0
		for group.Specs[position] != d.node {
			position++
		}
		for at := position; at >= 0 && spec.Values == nil; at-- {
			spec = group.Specs[at].(*ast.ValueSpec)
		}
		if c.usesIota(spec) {
			extra += fmt.Sprint(" iota ", position)
		}
	}
	if spec.Type != nil {
		parts, extra = append(parts, spec.Type), extra+" typed"
	}
	if len(spec.Values) == 1 && len(spec.Names) > 1 {
		parts, extra = append(parts, spec.Values[0]), extra+fmt.Sprint(" result ", i)
	} else if i < len(spec.Values) {
		parts = append(parts, spec.Values[i])
	}
	return parts, extra
}

func (c *checker) usesIota(spec *ast.ValueSpec) bool {
	for _, name := range c.names(spec) {
		if name.Name == "iota" {
			return true
		}
	}
	return false
}

// variableType digests what decides the type of a variable that is read at run time.
func (c *checker) variableType(place, name string) string {
	var found []string
	for _, d := range c.find(place, name) {
		if _, isValue := d.node.(*ast.ValueSpec); isValue {
			parts, extra := c.value(d)
			for _, typeOrValue := range parts {
				extra += c.shape(d, typeOrValue)
				break
			}
			found = append(found, extra)
		}
	}
	return c.digestAll(place, found)
}

// shape returns an expression less what cannot change its type, or all but never does.
func (c *checker) shape(d *declaration, node ast.Node) string {
	switch node := node.(type) {
	case *ast.BasicLit:
		return node.Kind.String()
	case *ast.ParenExpr:
		return c.shape(d, node.X)
	case *ast.StarExpr:
		return "*" + c.shape(d, node.X)
	case *ast.UnaryExpr:
		return node.Op.String() + c.shape(d, node.X)
	case *ast.BinaryExpr:
		// || and && bind least, and then the comparisons.
		if node.Op.Precedence() <= 3 {
			return "bool"
		}
		return c.shape(d, node.X) + " " + c.shape(d, node.Y)
	case *ast.FuncLit:
		return c.tokens(d, node.Type)
	case *ast.SelectorExpr:
		return c.shape(d, node.X) + "." + node.Sel.Name
	case *ast.CompositeLit:
		if written := c.tokens(d, node.Type); !strings.HasPrefix(written, "[ ...") {
			return written
		}
		// The elements of [...]T give its length.
	case *ast.CallExpr:
		// The first argument decides for make, new and most generic functions.
		if _, isImported := node.Fun.(*ast.SelectorExpr); !isImported && len(node.Args) > 0 {
			return c.shape(d, node.Fun) + "(" + c.shape(d, node.Args[0]) + ")"
		}
		return c.shape(d, node.Fun) + "()"
	}
	return c.tokens(d, node)
}
