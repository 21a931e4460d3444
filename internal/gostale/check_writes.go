package gostale

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

// writers digests the code that may change a variable, which is ".Name" if it is imported. A path into the
// variable that matches reads, such as ".Sizes[]", gives a value through which nothing can be changed.
func (c *checker) writers(place, variable, reads string) string {
	readOnly, found := regexp.MustCompile("^("+reads+")$"), map[string]bool{}
	// suspects may change it, and so may their callers. Those that are true surely do.
	suspects := map[string]bool{}
	for _, d := range c.load(place) {
		c.mentions(d, variable, func(around []ast.Node) {
			assigns, escape := c.access(d, around, readOnly)
			switch {
			case assigns || d.name == "init" && !d.isTest:
				found[c.meaning(place, d)], suspects[d.name] = true, true
			case escape != "" && !d.isTest:
				surely := suspects[d.name]
				found[escape], suspects[d.name] = true, surely
			}
		})
	}
	for before := ""; before != fmt.Sprint(suspects); {
		before = fmt.Sprint(suspects)
		for name, surely := range suspects {
			if _, method, isMethod := strings.Cut(name, "."); isMethod {
				name = "." + method
			}
			for _, d := range c.load(place) {
				if name == "init" || name == "_" || d.isTest && !surely {
					continue
				}
				c.mentions(d, name, func([]ast.Node) {
					suspects[d.name] = suspects[d.name] || surely
					if surely || d.name == "init" || d.name == "_" {
						found[c.meaning(place, d)] = true
					}
				})
			}
		}
	}
	var order string
	for _, d := range c.load(place) {
		if d.name == "init" && found[c.meaning(place, d)] {
			order += c.meaning(place, d)
		}
	}
	found[order] = true
	return c.digestSet(place, found)
}

// mentions visits each use of a name, or with ".Name", of a selector. It gives the use, and then what is around it.
func (c *checker) mentions(d *declaration, name string, visit func(around []ast.Node)) {
	if d.generated || !strings.Contains(d.text, strings.TrimPrefix(name, ".")) {
		return
	}
	around := []ast.Node{d.file}
	for _, part := range d.parts {
		ast.Inspect(part, func(node ast.Node) bool {
			if node == nil {
				around = around[1:]
				return true
			}
			around = append([]ast.Node{node}, around...)
			if use, ok := node.(*ast.Ident); ok {
				selector, _ := around[1].(*ast.SelectorExpr)
				pair, _ := around[1].(*ast.KeyValueExpr)
				_, isDeclared := around[1].(*ast.FuncDecl)
				if selector != nil && selector.Sel == use {
					if "."+use.Name == name {
						visit(around[1:])
					}
				} else if use.Name == name && c.isGlobal(d, use) && !isDeclared && (pair == nil || pair.Key != node) {
					visit(around)
				}
			}
			return true
		})
	}
}

var onlyReads = regexp.MustCompile(`^(len|cap|print|println|fmt \. (Print|Sprint|Fprint|Errorf)\w*) ;$`)

// access tells a use that assigns a variable or takes its address. Of one that hands on
// a way to change the variable, it says how.
func (c *checker) access(d *declaration, around []ast.Node, readOnly *regexp.Regexp) (assigns bool, escape string) {
	path := ""
	for ; c.step(around[1], around[0]) != ""; around = around[1:] {
		path += strings.Trim(c.step(around[1], around[0]), "*")
	}
	use := around[0]
	escape = c.tokens(d, d.parts[len(d.parts)-1])
	switch outer := around[1].(type) {
	case *ast.AssignStmt:
		assigns = use.Pos() < outer.TokPos
	case *ast.IncDecStmt:
		assigns = true
	case *ast.UnaryExpr:
		assigns = outer.Op == token.AND
	case *ast.RangeStmt:
		assigns, path = use != outer.X, path+"[]"
		if outer.Value == nil {
			escape = ""
		}
	case *ast.BinaryExpr:
		escape = ""
	case *ast.CallExpr:
		escape = ""
		for i, operand := range append([]ast.Expr{outer.Fun}, outer.Args...) {
			if operand == use && !onlyReads.MatchString(c.tokens(d, outer.Fun)) {
				escape = fmt.Sprint(c.tokens(d, outer.Fun), i, path)
			}
		}
	}
	if readOnly.MatchString(path) {
		escape = ""
	}
	return assigns, escape
}

// step says how an expression leads into the one inside it, or returns "" if it does not.
func (c *checker) step(outer, inner ast.Node) string {
	switch outer := outer.(type) {
	case *ast.ParenExpr, *ast.StarExpr:
		return "*"
	case *ast.SelectorExpr:
		return "." + outer.Sel.Name
	case *ast.IndexExpr:
		if outer.X == inner {
			return "[]"
		}
	case *ast.SliceExpr:
		if outer.X == inner {
			return "[:]"
		}
	}
	return ""
}
