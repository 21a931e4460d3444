// Package feasible finds the branch arms of a generated function that no call can take, such as a second test of a
// length. The comparison leaves them out of the share that it reports. No code is changed because of it.
//
// It follows the statements that generated code is made of: assignments, if, switch, goto and return. In a function
// with any other, or one that is too large, every arm counts as possible.
package feasible

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An Arm is one way through a branch. At is the start of an if's condition, the colon of a clause, or the
// opening brace of a switch for its missing default. Only an if has an arm that is not Taken.
type Arm struct {
	At    token.Pos
	Taken bool
}

// Arms are those of one function. In the zero value all are possible.
type Arms struct{ possible map[Arm]bool }

// IsPossible is false only for an arm that no call takes.
func (a Arms) IsPossible(arm Arm) bool { return a.possible == nil || a.possible[arm] }

// mostWork bounds the facts that are copied for one function.
const mostWork = 1_000_000

// A walk goes through one function until what it knows at each label has settled.
type walk struct {
	*terms
	possible map[Arm]bool
	atLabel  map[string]*facts
	changed  bool
	gaveUp   bool
	work     int
}

// A Finder examines the functions of some generated files.
type Finder struct {
	info *types.Info
	// isNilTest has the functions that only say whether their argument is nil.
	isNilTest map[types.Object]bool
}

// NewFinder needs the Types, Defs and Uses of info.
func NewFinder(files []*ast.File, info *types.Info) *Finder {
	f := &Finder{info: info, isNilTest: map[types.Object]bool{}}
	for _, file := range files {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && isNilTest(function) {
				f.isNilTest[info.Defs[function.Name]] = true
			}
		}
	}
	return f
}

func isNilTest(function *ast.FuncDecl) bool {
	parameters := function.Type.Params
	if function.Body == nil || len(function.Body.List) != 1 || parameters.NumFields() != 1 {
		return false
	}
	only, ok := function.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(only.Results) != 1 || len(parameters.List[0].Names) != 1 {
		return false
	}
	return types.ExprString(only.Results[0]) == parameters.List[0].Names[0].Name+" == nil"
}

// Find returns the arms of one function.
func (f *Finder) Find(body *ast.BlockStmt) Arms {
	w := &walk{terms: newTerms(f), possible: map[Arm]bool{}, atLabel: map[string]*facts{}, changed: true}
	ast.Inspect(body, w.noteAliases)
	for w.changed && !w.gaveUp {
		w.changed = false
		w.statements(body.List, newFacts())
	}
	if w.gaveUp {
		return Arms{}
	}
	return Arms{possible: w.possible}
}

// noteAliases finds the variables that may change without an assignment that names them.
func (w *walk) noteAliases(node ast.Node) bool {
	var aliased ast.Expr
	switch node := node.(type) {
	case *ast.FuncLit:
		w.gaveUp = true
	case *ast.SelectorExpr:
		aliased = node.X
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			aliased = node.X
		}
	}
	if variable := w.variableOf(aliased); variable != nil {
		w.isAliased[variable] = true
	}
	return !w.gaveUp
}

// statements returns what is known after a list. Both there and before it, nil means that no call gets so far.
func (w *walk) statements(list []ast.Stmt, known *facts) *facts {
	for _, statement := range list {
		known = w.statement(statement, known)
	}
	return known
}

func (w *walk) statement(statement ast.Stmt, known *facts) *facts {
	if labeled, ok := statement.(*ast.LabeledStmt); ok {
		w.jump(labeled.Label, known)
		return w.statement(labeled.Stmt, w.copyOf(w.atLabel[labeled.Label.Name]))
	}
	// Go does not jump into a block, so a label inside a statement is only reached through its start.
	if known == nil || w.gaveUp {
		return nil
	}
	w.spend(1)
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		return w.statements(s.List, known)
	case *ast.ReturnStmt:
		return nil
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok && w.isBuiltin(call, "panic") {
			return nil
		}
	case *ast.BranchStmt:
		if s.Tok != token.GOTO {
			w.gaveUp = true
			return nil
		}
		w.jump(s.Label, known)
		return nil
	case *ast.DeclStmt:
		w.declare(s, known)
	case *ast.AssignStmt:
		w.assign(s, known)
	case *ast.IfStmt:
		return w.ifStatement(s, w.statement(s.Init, known))
	case *ast.SwitchStmt:
		return w.switchStatement(s, w.statement(s.Init, known))
	default:
		w.gaveUp = true
	}
	return known
}

func (w *walk) spend(work int) {
	w.work += work
	if w.work > mostWork {
		w.gaveUp = true
	}
}

func (w *walk) copyOf(known *facts) *facts {
	if known == nil {
		return nil
	}
	w.spend(len(known.values) + len(known.ranges))
	return known.clone()
}

// jump leaves a label with only the facts that hold on this way to it too.
func (w *walk) jump(label *ast.Ident, known *facts) {
	if known == nil {
		return
	}
	declared := w.info.ObjectOf(label)
	if declared == nil {
		w.gaveUp = true
		return
	}
	w.spend(len(known.values) + len(known.ranges))
	lasting, earlier := w.lasting(known, declared.Pos()), w.atLabel[label.Name]
	if earlier == nil {
		w.atLabel[label.Name], w.changed = lasting, true
		return
	}
	before := len(earlier.ranges)
	earlier.keepCommonRanges(lasting)
	if len(earlier.ranges) != before {
		w.changed = true
	}
}

func (w *walk) declare(s *ast.DeclStmt, known *facts) {
	for _, spec := range s.Decl.(*ast.GenDecl).Specs {
		if variables, ok := spec.(*ast.ValueSpec); ok {
			for _, name := range variables.Names {
				w.set(name, w.unknown(name), known)
			}
		}
	}
}

func (w *walk) assign(s *ast.AssignStmt, known *facts) {
	values := make([]*term, len(s.Lhs))
	for i, target := range s.Lhs {
		switch {
		case s.Tok != token.ASSIGN && s.Tok != token.DEFINE:
			values[i] = w.unknown(target)
		case len(s.Lhs) == len(s.Rhs):
			values[i] = w.of(s.Rhs[i], known)
		default:
			values[i] = w.resultOf(s.Rhs[0], i, target, known)
		}
	}
	for i, target := range s.Lhs {
		w.set(target, values[i], known)
	}
}

func (w *walk) set(target ast.Expr, value *term, known *facts) {
	if variable := w.variableOf(target); variable != nil {
		known.values[variable] = value
	}
}

func (w *walk) ifStatement(s *ast.IfStmt, known *facts) *facts {
	if known == nil {
		return nil
	}
	condition := w.of(s.Cond, known)
	enter := func(taken bool) *facts {
		if known.rangeOf(condition) == truth(!taken) {
			return nil
		}
		w.possible[Arm{At: s.Cond.Pos(), Taken: taken}] = true
		inside := w.copyOf(known)
		inside.assume(condition, taken)
		return inside
	}
	return w.merge(s, condition, w.statement(s.Body, enter(true)), w.statement(s.Else, enter(false)))
}

func (w *walk) switchStatement(s *ast.SwitchStmt, known *facts) *facts {
	if known == nil {
		return nil
	}
	w.possible[Arm{At: s.Body.Lbrace, Taken: true}] = true
	after := known
	for _, statement := range s.Body.List {
		clause := statement.(*ast.CaseClause)
		w.possible[Arm{At: clause.Colon, Taken: true}] = true
		after = w.merge(clause, w.unknown(clause), w.statements(clause.Body, w.copyOf(known)), after)
	}
	return after
}

// merge returns what is known where two ways through a branch meet again. The first is taken if the condition holds.
func (w *walk) merge(branch ast.Node, condition *term, first, second *facts) *facts {
	if first == nil {
		return second
	}
	if second == nil {
		return first
	}
	for _, side := range []*facts{first, second} {
		for variable := range side.values {
			first.values[variable] = w.valueOf(variable, first)
		}
	}
	for variable, value := range first.values {
		if other := w.valueOf(variable, second); other != value {
			chosen := term{operator: choice, operands: [3]*term{condition, value, other}}
			first.values[variable] = w.bounded(chosen, term{variable: variable, unknownAt: branch})
		}
	}
	first.keepCommonRanges(second)
	return first
}
