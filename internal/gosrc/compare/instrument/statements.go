package instrument

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/feasible"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// hooks is the name by which a rewritten file imports package trace.
const hooks = "nauxflowTrace"

// A rewriter copies one file, and adds to it. It must visit the file in order.
type rewriter struct {
	*Instrumenter
	result      *Instrumented
	info        *types.Info
	file        *token.File
	source      []byte
	hasGenerics bool
	finder      *feasible.Finder
	// declared is the function that is being rewritten, if it is a generated one.
	declared *declaration
	arms     feasible.Arms

	// text has the first copied bytes of the source, and what was added to them.
	text   []byte
	copied int
	hooked bool
}

func (r *rewriter) insert(at token.Pos, text string) {
	offset := r.file.Offset(at)
	r.text, r.copied = append(append(r.text, r.source[r.copied:offset]...), text...), offset
}

// hook inserts a text that starts with a name of package trace.
func (r *rewriter) hook(at token.Pos, format string, args ...any) {
	r.hooked = true
	r.insert(at, " "+hooks+"."+fmt.Sprintf(format, args...))
}

// newBranch returns a new site, and notes which of its outcomes are arms that a call may take.
func (r *rewriter) newBranch(at token.Pos, outcomes ...trace.Outcome) int32 {
	site := r.newSite()
	for _, outcome := range outcomes {
		if r.declared != nil && r.arms.IsPossible(feasible.Arm{At: at, Taken: outcome == trace.Taken}) {
			r.declared.arms = append(r.declared.arms, trace.SlotOf(site, outcome))
		}
	}
	return site
}

func (r *rewriter) function(body *ast.BlockStmt) {
	// A function that calls nothing cannot recur.
	if r.hasCall(body) {
		r.hook(body.Lbrace+1, "Step();")
	}
	r.statements(body.List)
}

func (r *rewriter) statements(list []ast.Stmt) {
	for _, statement := range list {
		first := afterLabels(statement)
		if r.declared != nil && r.result.own.leaves(first) {
			r.hook(first.Pos(), "Outside();")
		}
		r.statement(first)
	}
}

// afterLabels returns where a hook goes that a jump to a statement must pass too. A loop or a switch keeps its label.
func afterLabels(statement ast.Stmt) ast.Stmt {
	if labeled, ok := statement.(*ast.LabeledStmt); ok && !isBreakable(labeled.Stmt) {
		return afterLabels(labeled.Stmt)
	}
	return statement
}

func isBreakable(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

func (r *rewriter) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case nil:
	case *ast.BlockStmt:
		r.statements(s.List)
	case *ast.LabeledStmt:
		r.statement(s.Stmt)
	case *ast.BranchStmt:
		// Only a jump backward can make a loop.
		if label := r.info.Uses[s.Label]; s.Tok == token.GOTO && (label == nil || label.Pos() < s.Pos()) {
			r.hook(s.Pos(), "Step();")
		}
	case *ast.IfStmt:
		r.statement(s.Init)
		r.condition(s.Cond)
		r.statements(s.Body.List)
		r.statement(s.Else)
	case *ast.ForStmt:
		r.statement(s.Init)
		isCounted := s.Cond != nil && r.condition(s.Cond)
		r.statement(s.Post)
		if !isCounted {
			r.hook(s.Body.Lbrace+1, "Step();")
		}
		r.statements(s.Body.List)
	case *ast.RangeStmt:
		r.expression(s.X, anywhere)
		r.arm(s.Body.Lbrace, s.Body.List)
	case *ast.SwitchStmt:
		r.switchStatement(s)
	case *ast.TypeSwitchStmt:
		r.statement(s.Init)
		r.clauses(s.Body, func(ast.Expr) {})
	case *ast.SelectStmt:
		for _, clause := range s.Body.List {
			r.arm(clause.(*ast.CommClause).Colon, clause.(*ast.CommClause).Body)
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if variables, ok := spec.(*ast.ValueSpec); ok && s.Decl.(*ast.GenDecl).Tok == token.VAR {
				r.operands(variables.Values, anywhere)
			}
		}
	default:
		r.operands(childrenOf(s), anywhere)
	}
}

// condition reports whether it has added a hook, which it does not to a constant.
func (r *rewriter) condition(condition ast.Expr) bool {
	if r.isConstant(condition) {
		return false
	}
	r.hook(condition.Pos(), "If(%d, %s.Bool(", r.newBranch(condition.Pos(), trace.Taken, trace.NotTaken), hooks)
	r.expression(condition, anywhere)
	r.insert(condition.End(), "))")
	return true
}

// arm rewrites the statements that follow a brace or a colon.
func (r *rewriter) arm(opening token.Pos, body []ast.Stmt) {
	r.hook(opening+1, "Arm(%d);", r.newBranch(opening, trace.Taken))
	r.statements(body)
}

// clauses rewrites the body of a switch, and gives it a default if it has none.
func (r *rewriter) clauses(body *ast.BlockStmt, rewriteCase func(ast.Expr)) {
	if !slices.ContainsFunc(body.List, func(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil }) {
		r.insert(body.Lbrace+1, "default:")
		r.arm(body.Lbrace, nil)
	}
	for _, statement := range body.List {
		clause := statement.(*ast.CaseClause)
		for _, value := range clause.List {
			rewriteCase(value)
		}
		r.arm(clause.Colon, clause.Body)
	}
}

func (r *rewriter) switchStatement(s *ast.SwitchStmt) {
	r.statement(s.Init)
	isVariable := func(value ast.Expr) bool { return !r.isConstant(value) }
	hasVariableCase := slices.ContainsFunc(s.Body.List, func(clause ast.Stmt) bool {
		return slices.ContainsFunc(clause.(*ast.CaseClause).List, isVariable)
	})
	tag := r.operandOf(s.Tag)
	first, each := "FirstInteger", "IntegerCase"
	if tag.hook == "Text" {
		first, each = "FirstText", "TextCase"
	}
	if tag.hook == "" || tag.hook == "Float" || hasVariableCase || !r.hasGenerics {
		if s.Tag != nil {
			r.expression(s.Tag, anywhere)
		}
		r.clauses(s.Body, func(value ast.Expr) { r.expression(value, anywhere) })
		return
	}
	r.hook(s.Tag.Pos(), "%s(", first)
	r.widen(s.Tag, tag, anywhere)
	r.insert(s.Tag.End(), ")")
	r.clauses(s.Body, func(value ast.Expr) {
		r.hook(value.Pos(), "%s(%d,", each, r.newSite())
		r.widen(value, tag, anywhere)
		r.insert(value.End(), ")")
	})
}
