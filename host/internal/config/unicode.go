package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
)

// HCL puts every string into Unicode's form NFC, so an e and a combining accent become one é. That
// does no harm to a path or a description. But a program compares bytes, so a static value must
// not depend on text that was changed. The loader notes each change as it evaluates, and a variable
// or a local hands its change on to whatever uses it.

// A textChange is the mistake to report, should changed text reach a program.
type textChange = *diag.Diagnostic

func (l *loader) changeAt(at hcl.Range, what string) textChange {
	change := diag.New("TextChanged", "%s is not in Unicode's form NFC, and HCL would change its bytes", what).
		Try("give the value in a static_file, or a file's bytes with rawfile, which both keep text as it is; " +
			"or write the text in NFC")
	change.Place, l.hasChanges = l.place(at), true
	return &change
}

// noteChange notes a change in what is being evaluated.
func (l *loader) noteChange(what string) {
	if l.change == nil {
		l.change = l.changeAt(*l.current.Load(), what)
	}
}

// textFrom returns a string that comes from outside HCL.
func (l *loader) textFrom(what, text string) cty.Value {
	if !hclfunc.KeepsText(text) {
		l.noteChange(what)
	}
	return cty.StringVal(text)
}

// changeDuring returns the first change that some evaluation depends on, or nil.
func (l *loader) changeDuring(evaluate func()) textChange {
	outer := l.change
	defer func() { l.change = outer }()
	l.change = nil
	evaluate()
	return l.change
}

func refuseChange(change textChange) {
	if change != nil {
		panic(diag.List{*change})
	}
}

// findChangedLiterals notes the strings, and the bare keys, that the parser is about to change.
func (l *loader) findChangedLiterals(tokens hclsyntax.Tokens) {
	for i, t := range tokens {
		text := ""
		switch t.Type {
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			text, _ = hclsyntax.ParseStringLiteralToken(t)
		case hclsyntax.TokenIdent:
			if next := tokens[i+1].Type; next == hclsyntax.TokenEqual || next == hclsyntax.TokenColon {
				text = string(t.Bytes)
			}
		default:
		}
		if !hclfunc.KeepsText(text) {
			l.changedLiterals = append(l.changedLiterals, t.Range)
		}
	}
}

// findChangedJSON is findChangedLiterals for a file of variables that is JSON.
func (l *loader) findChangedJSON(path string) {
	for _, offset := range hclfunc.ChangedInJSON(l.contents[path]) {
		at := hcl.Range{Filename: path, Start: hcl.Pos{Byte: offset}, End: hcl.Pos{Byte: offset + 1}}
		l.changedLiterals = append(l.changedLiterals, at)
	}
}

func (l *loader) noteChangedLiteral(expr hcl.Expression) {
	for _, literal := range l.changedLiterals {
		if l.change == nil && literal.Overlaps(expr.Range()) && !namesAFile(expr, literal) {
			if literal.Start.Line == 0 { // in JSON
				literal = expr.Range()
			}
			l.change = l.changeAt(literal, "this text")
		}
	}
}

// noteChangesIn notes a changed literal, variable or local that an evaluated expression has.
func (l *loader) noteChangesIn(expr hcl.Expression, s scope) {
	l.noteChangedLiteral(expr)
	if !l.hasChanges {
		return // as nearly always, which saves a walk of the expression
	}
	for _, t := range expr.Variables() {
		var change textChange
		switch t.RootName() {
		case "var":
			change = l.changedVariables[l.step(t, 1, "var.NAME")]
		case "local":
			change = l.locals[l.step(t, 1, "local.NAME")].change
		case "each":
			change = s.change
		}
		if change != nil && !namesAFile(expr, t.SourceRange()) {
			l.change = cmp.Or(l.change, change)
		}
	}
}

// namesAFile reports whether a part of an expression goes only into the path of a file that is read.
func namesAFile(expr hcl.Expression, part hcl.Range) bool {
	root, _ := expr.(hclsyntax.Node)
	return slices.ContainsFunc(callsOf(root, "file", "rawfile", "fileexists"), part.Overlaps)
}

// callsOf returns where some functions are called. root may be nil.
func callsOf(root hclsyntax.Node, names ...string) (calls []hcl.Range) {
	if root == nil {
		return nil
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && slices.Contains(names, call.Name) {
			calls = append(calls, call.Range())
		}
		return nil
	})
	return calls
}

// watchTemplates has each template note a change where its parts meet.
func (l *loader) watchTemplates(root hclsyntax.Node) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.TemplateJoinExpr:
			node.Tuple = joinedPart{inParentheses(node.Tuple), l, new([]string), true, true}
		case *hclsyntax.TemplateExpr:
			texts, last := new([]string), len(node.Parts)-1
			for i, part := range node.Parts {
				if last > 0 {
					node.Parts[i] = joinedPart{inParentheses(part), l, texts, i == 0, i == last}
				}
			}
		}
		return nil
	})
}

// inParentheses keeps an expression that is wrapped visible to whatever walks the tree.
func inParentheses(expr hclsyntax.Expression) hclsyntax.Expression {
	return &hclsyntax.ParenthesesExpr{Expression: expr, SrcRange: expr.Range()}
}

// A joinedPart adds its text to that of the parts before it. It is a part of a template, or the
// tuple that a for directive joins.
type joinedPart struct {
	hclsyntax.Expression
	loader          *loader
	texts           *[]string
	isFirst, isLast bool
}

func (p joinedPart) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if p.isFirst {
		*p.texts = nil
	}
	v, diagnostics := p.Expression.Value(ctx)
	bare, _ := v.UnmarkDeep()
	for _, part := range cty.DeepValues(bare) {
		if text, err := hclfunc.Convert(part, cty.String); err == nil {
			*p.texts = append(*p.texts, hclfunc.TextOf(text))
		}
	}
	if p.isLast && !hclfunc.KeepsText(strings.Join(*p.texts, "")) {
		p.loader.noteChange("the text that a template joins")
	}
	return v, diagnostics
}
