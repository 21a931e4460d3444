package steering

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const prelude = `package p

type instruction struct{ op, arg int }

type node struct {
	left, right *node
	isSum       bool
}

type matcher interface {
	Match(string) bool
	Log(string)
}

type scratch struct{ count int }

var (
	code    []instruction
	tree    *node
	glob    matcher
	classes [256]bool
	verbose bool
)

func run(code []instruction, x int) int {
	for _, in := range code {
		if in.op == 0 {
			x += in.arg
		}
	}
	return x
}

func eval(n *node, x int) int {
	if n.isSum {
		return eval(n.left, x) + eval(n.right, x)
	}
	return x
}

func format(layout string, x int) (n int) {
	for i := 0; i < len(layout); i++ {
		if layout[i] == 'x' {
			n += x
		}
	}
	return n
}

func scratchFor(*node) *scratch { return new(scratch) }

func program() []instruction { return code }
`

func TestReadings(t *testing.T) {
	// Each body is that of f(x int, s string, n *node). A reading is ROOT:WEIGHT, and "!" if it writes.
	for _, c := range []struct{ name, body, want string }{
		{"a table that is handed on", `run(code, x)`, "code:2"},
		{"a getter's result", `run(program(), x)`, "code:2"},
		{"recursion is a loop", `eval(tree, x)`, "tree:1"},
		{"a parameter", `eval(n, x)`, "n:1"},
		{"a constant string", `format("x-x", x)`, `"x-x":string:1`},
		{"a literal's own reading", `func() { run(code, x) }()`, "code:2"},
		{"a captured parameter", `func() { eval(n, x) }()`, "n:1"},
		{"a method of an interface", `glob.Match(s)`, "glob:1"},
		{"a write", `for i := range code { code[i].arg = x }`, "code:1!"},
		{"a write to a copy", `for _, in := range code { in.arg = x; print(&in) }`, "code:1"},
		{"a write to scratch space", `scratchFor(tree).count++; eval(tree, x)`, "tree:1"},

		{"no other input", `run(code, 1)`, ""},
		{"no loop", `if tree.isSum { print() }`, ""},
		{"a flag", `for range x { if verbose { print() } }`, ""},
		{"a logger", `glob.Log(s)`, ""},
		{"a table that maps the input", `for i := range x { if classes[s[i]] { print() } }`, "s:1"},
		{"two inputs decide", `for i := range 9 { if int(s[i]) == x { print() } }`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := prelude + "func f(x int, s string, n *node) { " + c.body + " }"
			files := []goinput.File{{Name: "p.go", Text: []byte(text)}}
			source := goinput.Package{Path: "p", Bodies: true, Files: files}
			request := &goinput.Request{GOARCH: runtime.GOARCH, Packages: []goinput.Package{source}}
			program := testenv.Must(goinput.Check(request))(t)
			a := New(program)
			functions := a.Functions(program.Target().Types)
			var got []string
			for _, reading := range a.Readings(functions[len(functions)-1]) {
				shown := fmt.Sprintf("%s:%d", reading.Root.Name(), reading.Weight())
				if reading.Writes {
					shown += "!"
				}
				got = append(got, shown)
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("the readings are %q, want %q", got, c.want)
			}
		})
	}
}
