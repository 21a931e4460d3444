package feasible_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/feasible"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const decoding = `
	r := int64(0)
	if len(s[i:]) > 0 && s[i:][0] < 0x80 {
		r = int64(s[i:][0])
	} else {
		c, _ := utf8.DecodeRuneInString(s[i:])
		r = int64(c)
	}
`

const afterADot = `{` + decoding + `if r != '.' { return } };`

// Each case has the body of a function, and the arms of its last if that a call can take.
var cases = []struct{ name, body, want string }{
	{"a weaker test", `if len(b) >= 24 { if len(b) >= 22 {} }`, "then"},
	{"a stronger test", `if len(b) >= 22 { if len(b) >= 23 {} }`, "then else"},
	{"the same edge", `if i > 3 { if i <= 3 {} }`, "else"},
	{"the next number", `if i > 3 { if i <= 4 {} }`, "then else"},
	{"the edge from below", `if i < 3 { if i == 2 {} }`, "then else"},
	{"another constant", `if i == 3 { if i != 4 {} }`, "then"},
	{"a length", `if len(s) < 0 {}`, "else"},
	{"a sum", `if i < 0 { return }; if i >= int64(len(b)) { return }; if i+1 < 0 {}`, "else"},
	{"a sum that overflows", `if i < 0 { return }; if i+1 < 0 {}`, "then else"},
	{"a narrow sum", `if n := int8(i); n > 0 { if n < 127 { if n+100 < 0 {} } }`, "then else"},
	{"a narrowing", `if i > 0 { if int8(i) > 0 {} }`, "then else"},
	{"an unsigned number", `u := uint64(i); if u > 0 { if int64(u) > 0 {} }`, "then else"},
	{"after a panic", `if flag { panic(1) }; if flag {}`, "else"},
	{"after both arms", `if flag { i = 1 }; if flag {}`, "then else"},
	{"an assignment", `if i == 1 { i = i + 1; if i == 1 {} }`, "else"},
	{"an assignment in one arm", `if i == 1 { if flag { i = 2 }; if i == 1 {} }`, "then else"},
	{"an assignment in the other arm", `if i == 1 { if flag {} else { i = 2 }; if i == 1 {} }`, "then else"},
	{"an assignment in a clause", `if i == 1 { switch s { case "a": i = 2; case "b": }; if i == 1 {} }`, "then else"},
	{"an operator and an assignment", `if i == 1 { i += int64(len(s)); if i == 1 {} }`, "then else"},
	{"a pointer", `p := &i; if i == 1 { *p = int64(len(s)); if i == 1 {} }`, "then else"},
	{"a closure", `set := func() { i = int64(len(s)) }; if i == 1 { set(); if i == 1 {} }`, "then else"},
	{"a package's variable", `if global == 1 { change(b); if global == 1 {} }`, "then else"},
	{"a slice's element", `if b[0] == 1 { change(b); if b[0] == 1 {} }`, "then else"},
	{"a string's element", `if s[0] == 1 { change(b); if s[0] == 1 {} }`, "then"},
	{"a map's length", `if len(m) == 1 { clear(m); if len(m) == 1 {} }`, "then else"},
	{"a for loop", `if i == 1 { for range b { i = 2 }; if i == 1 {} }`, "then else"},
	{"a jump", `if i != 1 { return }; goto L; L: if i == 1 {}`, "then"},
	{"two ways to a label", `if i == 1 { goto L }; if i != 2 { return }; L: if i == 1 {}`, "then else"},
	{"a loop", `if i != 1 { return }; L: if i == 1 { i = i + 1; goto L }`, "then else"},
	{"a value read again", `L: x := b[0]; if x == 1 { change(b); goto L }`, "then else"},
	{"a value passed to a label", `{ n := int64(b[0]); if n != 1 { return }; i = n; goto L }; L: if i == 1 {}`, "then"},
	{"two values swapped", `n := int64(b[0]); if i != 1 { return }; i, n = n, i; goto L; L: if i == 1 {}`, "then else"},
	{"a nil test", `var e error; { x := failure; if isNil(x) { return }; e = x; goto L }; L: if isNil(e) {}`, "else"},
	{"a variable read again", `if isNil(failure) { return }; change(b); if isNil(failure) {}`, "then else"},
	{"another function", `e := failure; if failed(e) { return }; change(b); if failed(e) {}`, "then else"},
	{"a label that nothing reaches", `if len(s) < 0 { goto L }; return; L: if flag {}`, ""},
	{"a rune decoded twice", afterADot + `goto L; L: {` + decoding + `if r == '/' {} }`, "else"},
	{"the next rune", afterADot + `i = i + 1; {` + decoding + `if r == '/' {} }`, "then else"},
}

func TestOnlyArmsThatNoCallTakesAreLeftOut(t *testing.T) {
	config := types.Config{Importer: importer.Default()}
	for _, c := range cases {
		source := `package p; import "unicode/utf8"; var _ = utf8.RuneError; var global int; func change([]byte) {}
			var failure error; func isNil(a error) bool { return a == nil }
			func failed(error) bool { return failure == nil }
			func f(i int64, s string, b []byte, m map[int]int, flag bool) {` + c.body + "\n}"
		fset := token.NewFileSet()
		file := testenv.Must(parser.ParseFile(fset, c.name, source, 0))(t)
		info := &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		}
		testenv.Must(config.Check("p", fset, []*ast.File{file}, info))(t)
		body := file.Decls[len(file.Decls)-1].(*ast.FuncDecl).Body
		var last token.Pos
		for node := range ast.Preorder(body) {
			if branch, ok := node.(*ast.IfStmt); ok {
				last = branch.Cond.Pos()
			}
		}

		arms := feasible.NewFinder([]*ast.File{file}, info).Find(body)
		var got []string
		if arms.IsPossible(feasible.Arm{At: last, Taken: true}) {
			got = append(got, "then")
		}
		if arms.IsPossible(feasible.Arm{At: last}) {
			got = append(got, "else")
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
