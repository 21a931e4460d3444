package gostale

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"
)

// An alias is a name that may hold a reference into the watched variable, or return one.
type alias struct {
	// name is ".Name" for a field or a method. Any other belongs to the package of in, or is local to in.
	name  string
	in    *declaration
	local interface{}
	// path leads from the variable to what the alias holds, as ".Rows[]". It ends in "&" for
	// the address of that, and in "()" for a function that returns it. It is "?" if it is not known.
	path string
}

// An effect is what one declaration does with an alias: it hands it to another, or puts it at some risk.
type effect struct {
	from, to alias
	by       *declaration
	// what describes it. risk is 1 if it may lead to a write, and 2 if it does.
	what string
	risk int
}

// A search follows the references into one variable through some packages.
type search struct {
	*checker
	all      []*declaration
	readOnly *regexp.Regexp
	root     alias
	followed map[alias]bool
	effects  []*effect
	// paths counts, for an alias with no path, how many paths it has been followed with.
	paths map[alias]int
}

// writers digests the code that may change a variable of the first place, or with ".Name", of another package.
// The variable "*" stands for all those of the first place.
// A path that matches reads gives a value through which nothing can be changed. "PATH.M@T" matches if T has the method.
func (c *checker) writers(variable, reads string, places ...string) string {
	s := &search{checker: c, readOnly: regexp.MustCompile("^(" + reads + ")$"), followed: map[alias]bool{}}
	s.paths = map[alias]int{}
	for _, place := range places {
		if c.load(place) == nil {
			return ""
		}
		for _, d := range c.load(place) {
			if !c.isGeneratedText(d.text) {
				s.all = append(s.all, d)
			}
		}
	}
	s.root = alias{name: variable, in: c.load(places[0])[0]}
	for _, d := range c.find(places[0], variable) {
		s.root.in = d
	}
	if variable != "*" {
		s.follow(s.root)
	}
	if variable == "*" || s.gaveUp() {
		// Any code of the variable's package may write it, and so may any that names the package.
		var all []string
		for _, d := range s.all {
			code := c.tokens(d, d.node)
			if !d.isTest && (d.place == places[0] || strings.Contains(code, s.root.in.file.Name.Name+" . ")) {
				all = append(all, code)
			}
		}
		return c.digestAll(places[0], all)
	}

	// To hand a reference on is as risky as the worst that is then done with it.
	risks := map[alias]int{}
	for changed := true; changed; {
		changed = false
		for _, e := range s.effects {
			if risks[e.to] > e.risk {
				e.risk = risks[e.to]
			}
			if e.risk > risks[e.from] {
				risks[e.from], changed = e.risk, true
			}
		}
	}
	found, suspects := map[string]bool{}, map[*declaration]int{}
	for _, e := range s.effects {
		if e.risk > 0 {
			found[e.by.name+" "+e.what] = true
		}
		if e.from.local == nil {
			s.suspect(e.by, e.risk, suspects, found)
		}
	}
	// The order of init functions matters too.
	all := []string{""}
	for _, d := range s.all {
		if (d.name == "init" || d.name == "_") && suspects[d] > 0 {
			all[0] += c.meaning(d)
		}
	}
	for text := range found {
		all = append(all, text)
	}
	return c.digestAll(places[0], all)
}

// suspect passes a declaration's risk to its callers. Of one that surely writes, it notes who they are.
func (s *search) suspect(d *declaration, risk int, suspects map[*declaration]int, found map[string]bool) {
	if risk <= suspects[d] {
		return
	}
	suspects[d] = risk
	s.mentions(s.nameOf(d, ""), func(caller *declaration, _ []ast.Node) {
		if risk > 1 {
			found[fmt.Sprint(caller.name, " calls ", d.name)] = true
		}
		if risk > 1 || !caller.isTest {
			s.suspect(caller, risk, suspects, found)
		}
	})
}

func (s *search) nameOf(d *declaration, path string) alias {
	if _, method, isMethod := strings.Cut(d.name, "."); isMethod {
		return alias{name: "." + method, path: path}
	}
	return alias{name: d.name, in: d, path: path}
}

// gaveUp reports whether there were too many aliases to follow, as in a large library.
func (s *search) gaveUp() bool { return len(s.followed) > 500 }

func (s *search) follow(a alias) {
	if !s.followed[a] && !s.gaveUp() {
		s.followed[a] = true
		s.mentions(a, func(d *declaration, around []ast.Node) {
			(&use{search: s, from: a, by: d}).trace(around, a.path)
		})
	}
}

// mentions visits each use of a name. It gives the use, and then what is around it.
func (s *search) mentions(a alias, visit func(d *declaration, around []ast.Node)) {
	word := strings.TrimPrefix(a.name, ".")
	for _, d := range s.all {
		if word == "init" || word == "_" || a.local != nil && d != a.in ||
			!strings.Contains(d.text[d.node.Pos()-1:d.node.End()-1], word) {
			continue
		}
		within := []ast.Node{d.file}
		ast.Inspect(d.node, func(node ast.Node) bool {
			if node == nil {
				within = within[:len(within)-1]
				return true
			}
			within = append(within, node)
			name, _ := node.(*ast.Ident)
			if name == nil || name.Name != word {
				return true
			}
			around := make([]ast.Node, len(within))
			for i, outer := range within {
				around[len(within)-1-i] = outer
			}
			selector, _ := around[1].(*ast.SelectorExpr)
			pair, _ := around[1].(*ast.KeyValueExpr)
			_, isFunction := around[1].(*ast.FuncDecl)
			switch {
			case selector != nil && selector.Sel == name:
				if word != a.name || a.local == nil && s.imported(a.in, d, selector.X) != "" {
					visit(d, around[1:])
				}
			case word != a.name || isFunction || pair != nil && pair.Key == node:
			case a.local != nil && a.local == name.Obj, a.local == nil && d.place == a.in.place && s.isGlobal(d, name):
				visit(d, around)
			}
			return true
		})
	}
}

// imported returns the path of the package that an expression in d names, if d has to import what is declared.
func (s *search) imported(declared, d *declaration, x ast.Expr) string {
	if name, _ := x.(*ast.Ident); name != nil && declared.place != d.place {
		s.need("packages")
		return strings.Join(s.imports(d, name), " ")
	}
	return ""
}
