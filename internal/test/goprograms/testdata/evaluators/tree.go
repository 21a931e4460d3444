package subject

import "errors"

// Interpreters that walk a tree: one with scopes and functions, and one with values of any type.

type scope struct {
	name   string
	value  int
	parent *scope
}

func (s *scope) find(name string) *scope {
	for s.name != name {
		s = s.parent
	}
	return s
}

type expression interface{ eval(*scope) int }

type (
	number   int
	variable string
	binary   struct {
		op          byte
		left, right expression
	}
	let struct {
		name        string
		value, body expression
	}
	set struct {
		name  string
		value expression
	}
	while    struct{ condition, body expression }
	choice   struct{ condition, yes, no expression }
	sequence []expression
	function struct {
		parameter string
		body      expression
	}
	call struct {
		callee   *function
		argument expression
	}
)

func (n number) eval(*scope) int     { return int(n) }
func (v variable) eval(s *scope) int { return s.find(string(v)).value }
func (l *let) eval(s *scope) int     { return l.body.eval(&scope{l.name, l.value.eval(s), s}) }

func (c *call) eval(s *scope) int {
	return c.callee.body.eval(&scope{name: c.callee.parameter, value: c.argument.eval(s)})
}

func (b *binary) eval(s *scope) int {
	left, right := b.left.eval(s), b.right.eval(s)
	switch b.op {
	case '+':
		return left + right
	case '-':
		return left - right
	case '&':
		return left & right
	}
	return left * right
}

func (a *set) eval(s *scope) int {
	value := a.value.eval(s)
	s.find(a.name).value = value
	return value
}

func (w *while) eval(s *scope) int {
	for w.condition.eval(s) > 0 {
		w.body.eval(s)
	}
	return 0
}

func (c *choice) eval(s *scope) int {
	if c.condition.eval(s) > 0 {
		return c.yes.eval(s)
	}
	return c.no.eval(s)
}

func (list sequence) eval(s *scope) (last int) {
	for _, e := range list {
		last = e.eval(s)
	}
	return last
}

func newLoop() expression {
	n, sum := variable("n"), variable("sum")
	return &let{"n", &binary{'&', variable("x"), number(15)}, &let{"sum", number(0), sequence{
		&while{n, &let{"square", &binary{'*', n, n}, sequence{
			&set{"sum", &binary{'+', sum, variable("square")}}, &set{"n", &binary{'-', n, number(1)}},
		}}},
		&choice{variable("x"), sum, number(-1)},
	}}}
}

// Static: newLoop
// Reads tables.
func tryScopes(program expression, x int) int { return program.eval(&scope{name: "x", value: x}) }

func newFibonacci() expression {
	n, fibonacci := variable("n"), &function{parameter: "n"}
	less := func(by number) expression { return &binary{'-', n, by} }
	fibonacci.body = &choice{less(1), &binary{'+', &call{fibonacci, less(1)}, &call{fibonacci, less(2)}}, n}
	return &call{fibonacci, &binary{'&', variable("x"), number(15)}}
}

// Static: newFibonacci
// Reads tables.
func tryRecursiveFunction(program expression, x int) int {
	return program.eval(&scope{name: "x", value: x})
}

type form struct {
	op    string
	value any
	args  []*form
}

var errType = errors.New("wrong type")

func newForm() *form {
	get := func(name string) *form { return &form{op: "get", value: name} }
	constant := func(v any) *form { return &form{op: "constant", value: v} }
	apply := func(op string, args ...*form) *form { return &form{op: op, args: args} }
	return apply("or", apply("==", get("a"), constant("b")), apply("<", apply("+", get("b"), constant(1.5)), get("a")))
}

// Static: newForm
// Reads tables.
func tryValuesOfAnyType(f *form, variables map[string]any) (any, error) {
	switch f.op {
	case "constant":
		return f.value, nil
	case "get":
		return variables[f.value.(string)], nil
	}
	var values [2]any
	for i, arg := range f.args {
		value, err := tryValuesOfAnyType(arg, variables)
		if err != nil {
			return nil, err
		}
		if f.op == "or" && value == true {
			return true, nil
		}
		values[i] = value
	}
	switch f.op {
	case "or":
		return false, nil
	case "==":
		return values[0] == values[1], nil
	}
	x, isNumber := values[0].(float64)
	y, isAlsoNumber := values[1].(float64)
	switch {
	case !isNumber || !isAlsoNumber:
		return nil, errType
	case f.op == "+":
		return x + y, nil
	}
	return x < y, nil
}
