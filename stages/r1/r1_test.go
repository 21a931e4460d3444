package r1_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// proved specializes a job, proves it, tries it on some inputs, and returns the residual.
func proved(t *testing.T, j inproc.Job) *core.Program {
	t.Helper()
	if err := j.Run("r1.specialize", "equiv.check"); err != nil {
		t.Fatal(err)
	}
	if how := j.Differs(t, 20); how != "" {
		t.Fatal(how)
	}
	return j.Program(t, "residual")
}

func reportOf(t *testing.T, j inproc.Job) *canon.R1Report {
	t.Helper()
	return testenv.Must(canon.DecodeR1Report(j["report"]))(t)
}

// withDeclaration returns a job whose declaration has been changed.
func withDeclaration(t *testing.T, j inproc.Job, change func(*canon.Declaration)) inproc.Job {
	t.Helper()
	d := j.Declaration(t)
	change(d)
	return j.With("declaration", d.Encode())
}

func withoutMarks(t *testing.T, j inproc.Job) inproc.Job {
	t.Helper()
	return withDeclaration(t, j, func(d *canon.Declaration) { d.Marks = nil })
}

func count(p *core.Program, match func(core.Node) bool) (n int) {
	for _, f := range p.Functions {
		for node := range f.Nodes() {
			if match(node) {
				n++
			}
		}
	}
	return n
}

func isBranch(n core.Node) bool {
	return n.Kind == core.TermNode && n.Exit != nil && len(n.Exit.Arms) > 0
}

func isConstant(n core.Node) bool {
	return n.Kind == core.RValueNode && n.Let.Value.Kind == core.Constant
}

func holdsBuffer(n core.Node) bool { return n.Kind == core.RValueNode && n.Let.Type.HasBuffer() }

func applies(p core.Primitive) func(core.Node) bool {
	return func(n core.Node) bool {
		return n.Kind == core.RValueNode && n.Let.Value.Kind == core.Apply && n.Let.Value.Primitive == p
	}
}

// wantCount fails unless so many of the residual's nodes match.
func wantCount(t *testing.T, j inproc.Job, what string, match func(core.Node) bool, want int) {
	t.Helper()
	if got := count(j.Program(t, "residual"), match); got != want {
		t.Errorf("the residual has %d %s, want %d\n%.6000s", got, what, want, j.Show(t))
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for code, text := range map[diag.Code]string{
		"UnknownStaticArgument": `fn go(static pc: I64, x: I64) -> I64 { if pc < 1 { x } else { go(x, x) } }
			fn main(x: I64) -> I64 { go(1, x) }`,
		"StepBudgetExceeded": `fn go(n: I64) -> I64 { go(n +% 1) }
			fn main(x: I64) -> I64 { go(0) }`,
		"VariantBudgetExceeded": `fn go(static n: I64, x: I64) -> I64 { if x < n { n } else { go(n +% 1, x) } }
			fn main(x: I64) -> I64 { go(0, x) }`,
	} {
		j := withDeclaration(t, inproc.Compile(t, text), func(d *canon.Declaration) { d.Proof.Variants = 1000 })
		err := j.Run("r1.specialize")
		inproc.WantRefusal(t, err, code)
		if !strings.Contains(err.Error(), "function[0].local[0]") {
			t.Errorf("%v does not name the parameter", err)
		}
	}
}

func TestNoHintAsksForABudgetAboveItsCap(t *testing.T) {
	residual := inproc.Compile(t, `fn main(x: I64) -> I64 { x +% 1 }`).Program(t, "source")
	hintFor := func(budget canon.R0Budget) string { return diag.From(budget.CheckResidual(residual))[0].Hint }
	if hint := hintFor(canon.R0Budget{ResidualNodes: 1}); !strings.Contains(hint, "raise max_residual_nodes") {
		t.Errorf("below the cap, the hint is %q", hint)
	}
	caps := canon.MaxDeclaredBudget()
	if hint := canon.RaiseOr("max_residual_nodes", caps.ResidualNodes+1, caps.ResidualNodes); hint != "" {
		t.Errorf("past the cap, the hint is %q", hint)
	}
}

func TestRecursionThatEveryRunOverflowsIsRefused(t *testing.T) {
	const text = `fn depth(n: I64, x: I64) -> I64 { if n < 1 { x } else { 1 +% depth(n - 1, x) } }
		fn main(n: I64, x: I64) -> I64 { depth(n, x) }`
	inproc.WantRefusal(t, inproc.Compile(t, text, canon.I64(300)).Run("r1.specialize"), "FrameBudgetExceeded")

	deep := inproc.Compile(t, "profile X2\n"+text, canon.I64(3000))
	proved(t, deep)
	wantCount(t, deep, "additions", applies(core.I64AddWrapping), 3000)
}
