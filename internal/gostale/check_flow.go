package gostale

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

// A use is one mention of an alias, by a declaration.
type use struct {
	*search
	from alias
	by   *declaration
}

// note records a risk. Of what a test does, only a plain write counts.
func (u *use) note(risk int, what string) {
	if risk > 1 || !u.by.isTest {
		u.effects = append(u.effects, &effect{from: u.from, by: u.by, what: what, risk: risk})
	}
}

func (u *use) isReadOnly(path string) bool {
	return !strings.ContainsAny(path, "?&(") && u.readOnly.MatchString(path)
}

// handTo follows the reference to another name. Packages that are not watched can reach one that is exported.
func (u *use) handTo(to alias) {
	if u.by.isTest || to.name == "_" {
		return
	}
	if strings.Count(to.path, ".")+strings.Count(to.path, "[") > 5 || len(to.path) > 100 {
		to.path = "?"
	}
	// Methods that call each other through fields would give a name every combination of those fields.
	if name := (alias{name: to.name, in: to.in, local: to.local}); !u.followed[to] {
		u.paths[name]++
		if u.paths[name] > 8 {
			to.path = "?"
		}
	}
	if to.local == nil && ast.IsExported(strings.TrimPrefix(to.name, ".")) {
		u.note(1, "exports "+to.name)
	}
	what := "hands on to " + to.name
	if to.in != nil {
		what += " in " + to.in.name
	}
	u.effects = append(u.effects, &effect{from: u.from, to: to, by: u.by, what: what})
	u.follow(to)
}

// store follows the reference to what it is assigned to, in a declaration.
func (u *use) store(d *declaration, target ast.Expr, path string) {
	if name, isName := target.(*ast.Ident); isName {
		to := alias{name: name.Name, in: d, path: path}
		if !u.isGlobal(d, name) {
			to.local = name.Obj
		}
		u.handTo(to)
	} else if target != nil {
		u.note(1, u.tokens(d, target))
		if !u.by.isTest {
			u.need("stores")
			u.storeInside(d, target, path)
		}
	}
}

// storeInside follows the reference to a field of any value, or else to the value that an element belongs to.
func (u *use) storeInside(d *declaration, target ast.Expr, path string) {
	switch target := target.(type) {
	case *ast.SelectorExpr:
		u.handTo(alias{name: "." + target.Sel.Name, path: path})
	case *ast.IndexExpr:
		u.store(d, target.X, "?")
	default:
		u.store(d, u.names(target)[0], "?")
	}
}

// step returns the path of an expression that leads into the one inside it, or false if it does not.
func (u *use) step(outer, inner ast.Node, path string) (string, bool) {
	value := strings.TrimSuffix(path, "&")
	switch outer := outer.(type) {
	case *ast.ParenExpr, *ast.TypeAssertExpr:
		return path, true
	case *ast.UnaryExpr:
		return "?", outer.Op == token.ARROW
	case *ast.StarExpr:
		return value, true
	case *ast.SelectorExpr:
		return value + "." + outer.Sel.Name, true
	case *ast.IndexExpr:
		return strings.TrimSuffix(value, "[:]") + "[]", outer.X == inner
	case *ast.SliceExpr:
		return strings.TrimSuffix(value, "[:]") + "[:]", outer.X == inner
	case *ast.CallExpr:
		return strings.TrimSuffix(path, "()"), outer.Fun == inner && strings.HasSuffix(path, "()")
	}
	return "", false
}

// trace finds what becomes of the first of some expressions, each of which is inside the next.
func (u *use) trace(around []ast.Node, path string) {
	if u.from == u.root && u.by.name == "init" {
		u.note(1, "mentions it")
	}
	// To assign to an alias itself changes nothing in the variable.
	isInside := u.from == u.root
	for {
		next, leadsIn := u.step(around[1], around[0], path)
		if !leadsIn {
			break
		}
		if selector, ok := around[1].(*ast.SelectorExpr); ok && !u.isReadOnly(next) {
			u.need("methods")
			if u.method(selector, around[2], path) {
				return
			}
		}
		around, path, isInside = around[1:], next, true
	}
	it, assigns := around[0], false
	switch outer := around[1].(type) {
	case *ast.AssignStmt:
		assigns = it.Pos() < outer.TokPos
	case *ast.IncDecStmt:
		assigns = true
	case *ast.RangeStmt:
		assigns = it != outer.X
	case *ast.UnaryExpr:
		if outer.Op == token.AND {
			u.note(1, "takes the address of "+u.tokens(u.by, it))
			u.trace(around[1:], path+"&")
			return
		}
	}
	if assigns && isInside && strings.Contains(path, "?") {
		u.note(1, u.tokens(u.by, it))
	} else if assigns && isInside {
		u.note(2, u.meaning(u.by))
	}
	if !assigns && !u.isReadOnly(path) {
		u.need("references")
		u.handOn(around, path)
	}
}

// method follows a receiver into the methods that a selector may name. It reports whether it knows which.
func (u *use) method(selector *ast.SelectorExpr, outer ast.Node, path string) (isKnown bool) {
	call, _ := outer.(*ast.CallExpr)
	var candidates []*declaration
	for _, d := range u.all {
		if owner, name, _ := strings.Cut(d.name, "."); name == selector.Sel.Name {
			if u.isReadOnly(strings.TrimSuffix(path, "&") + "." + name + "@" + owner) {
				if !isKnown {
					candidates, isKnown = nil, true
				}
				candidates = append(candidates, d)
			} else if !isKnown && call != nil && call.Fun == selector {
				candidates = append(candidates, d)
			}
		}
	}
	for _, d := range candidates {
		for _, receiver := range d.node.(*ast.FuncDecl).Recv.List[0].Names {
			u.store(d, receiver, strings.TrimSuffix(path, "&")+"&")
		}
	}
	return isKnown
}

// handOn follows a reference out of the first of some expressions.
func (u *use) handOn(around []ast.Node, path string) {
	it := around[0]
	switch outer := around[1].(type) {
	case *ast.AssignStmt:
		u.assign(outer.Lhs, outer.Rhs, it, path)
	case *ast.ValueSpec:
		var names []ast.Expr
		for _, name := range outer.Names {
			names = append(names, name)
		}
		u.assign(names, outer.Values, it, path)
	case *ast.RangeStmt:
		if element, _ := u.step(&ast.IndexExpr{}, nil, path); !u.isReadOnly(element) {
			u.store(u.by, outer.Value, element)
		}
		// PATH@key matches for a map whose keys hold references, but so does anything below a path that is read only.
		if strings.Contains(path, "?") || u.readOnly.MatchString(path+"@key") && !u.readOnly.MatchString(path+"@") {
			u.store(u.by, outer.Key, "?")
		}
	case *ast.CallExpr:
		u.pass(around, path)
	case *ast.ReturnStmt, *ast.Field:
		// Of the names that fields declare, only those of results lead out.
		signature, _ := around[3].(*ast.FuncType)
		if _, isReturn := outer.(*ast.ReturnStmt); !isReturn && (signature == nil || signature.Results != around[2]) {
			return
		}
		if !u.by.isTest {
			u.need("results")
			u.leave(around, path)
			return
		}
		u.note(1, "returns it")
	case *ast.KeyValueExpr, *ast.CompositeLit, *ast.SendStmt:
		u.note(1, "keeps "+u.tokens(u.by, it))
		if !u.by.isTest {
			u.need("containers")
			u.keep(around, path)
		}
	}
}

// keep follows a reference into a composite literal or a channel.
func (u *use) keep(around []ast.Node, path string) {
	switch outer := around[1].(type) {
	case *ast.KeyValueExpr:
		key, _ := outer.Key.(*ast.Ident)
		if key != nil && key != around[0] && !strings.HasPrefix(u.tokens(u.by, around[2]), "map") {
			u.handTo(alias{name: "." + key.Name, path: path})
		} else {
			u.trace(around[2:], "?")
		}
	case *ast.CompositeLit:
		u.trace(around[1:], "?")
	case *ast.SendStmt:
		u.store(u.by, outer.Chan, "?")
	}
}

func (u *use) assign(targets, values []ast.Expr, it ast.Node, path string) {
	_, isCall := it.(*ast.CallExpr)
	for i, target := range targets {
		if i < len(values) && values[i] == it || isCall && len(values) == 1 {
			u.store(u.by, target, path)
		}
	}
}

// leave follows a reference that is returned, or is in a named result, to the callers of the function around it.
func (u *use) leave(around []ast.Node, path string) {
	for i, node := range around[1:] {
		if _, isLiteral := node.(*ast.FuncLit); isLiteral {
			u.note(1, "returns it from a function literal")
			u.trace(around[i+1:], path+"()")
			return
		}
	}
	u.handTo(u.nameOf(u.by, path+"()"))
}

var onlyReads = regexp.MustCompile(`^(len|cap|print|println|string|u?int\d*|float\d+|strings\.\w+|json\.Marshal\w*|` +
	`(fmt|log)\.(Print|Sprint|Fprint|Errorf|Fatal)\w*|sort\.Search\w+|reflect\.DeepEqual|` +
	`(slices|maps|bytes)\.(Contains|Index|Equal|Compare|Count|BinarySearch|IsSorted|HasPrefix|HasSuffix))$`)

var copiesElements = regexp.MustCompile(
	`^(slices|maps|bytes)\.(Clone|Concat|Min|Max|All|Keys|Values|(Contains|Index)Func)$`)

// pass follows an argument into a function. A function whose code is not at hand is a risk.
func (u *use) pass(around []ast.Node, path string) {
	call, position := around[1].(*ast.CallExpr), -1
	for i, argument := range call.Args {
		if argument == around[0] {
			position = i
		}
	}
	callee := strings.ReplaceAll(strings.ReplaceAll(u.tokens(u.by, call.Fun), " ", ""), ";", "")
	element, _ := u.step(&ast.IndexExpr{}, nil, path)
	isSource := position > 0 && (callee == "copy" || callee == "append" && call.Ellipsis.IsValid())
	if onlyReads.MatchString(callee) || (isSource || copiesElements.MatchString(callee)) && u.isReadOnly(element) {
		return
	}
	called := call.Fun
	if generic, ok := called.(*ast.IndexExpr); ok {
		called = generic.X
	}
	name, _ := called.(*ast.Ident)
	selector, _ := called.(*ast.SelectorExpr)
	isKnown := false
	for _, d := range u.all {
		function, _ := d.node.(*ast.FuncDecl)
		if function == nil || function.Body == nil || position < 0 {
			continue
		}
		isIt := name != nil && d.name == name.Name && d.place == u.by.place && u.isGlobal(u.by, name)
		mayBeIt := selector != nil && strings.HasSuffix(d.name, "."+selector.Sel.Name)
		if selector != nil && d.name == selector.Sel.Name {
			imported := u.imported(d, u.by, selector.X)
			mayBeIt, isIt = imported != "", strings.HasSuffix(imported, "/"+d.file.Name.Name)
		}
		if isIt || mayBeIt {
			isKnown = isKnown || isIt
			u.enter(d, function.Type, position, path)
		}
	}
	if isKnown {
		return
	}
	u.note(1, u.tokens(u.by, call))
	if name != nil && !u.isGlobal(u.by, name) {
		u.need("callbacks")
		// The function is a value, so it may be one that a caller has written.
		u.note(1, u.meaning(u.by))
		u.mentions(u.nameOf(u.by, ""), func(caller *declaration, around []ast.Node) {
			if _, isCall := around[1].(*ast.CallExpr); isCall && !caller.isTest {
				u.note(1, u.meaning(caller))
			}
		})
	}
	// A conversion, a built-in function or one of these packages may return what it is given.
	if selector == nil || strings.HasPrefix(callee, "slices.") || strings.HasPrefix(callee, "maps.") {
		u.trace(around[1:], "?")
	}
}

// enter follows an argument to its parameter.
func (u *use) enter(d *declaration, signature *ast.FuncType, position int, path string) {
	for _, field := range signature.Params.List {
		for _, parameter := range field.Names {
			if _, isVariadic := field.Type.(*ast.Ellipsis); isVariadic && position >= 0 {
				u.store(d, parameter, "?")
			} else if position == 0 {
				u.store(d, parameter, path)
			}
			position--
		}
	}
}
