package route

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file writes the routes that a residual needs. A few short ones are written as they are, as in rules[i].err.
// The others are data, which is followed on first need to fill a table.

const (
	// mostWrittenOut is how many segments of a column, and longestWrittenOut how many steps of a route, are
	// written as they are.
	mostWrittenOut    = 8
	longestWrittenOut = 6
)

// A Need is a static value that a residual makes.
type Need struct {
	Form   int
	Column int64
	// Rows are those that it may be made from. There are none for a slice that has no capacity.
	Rows Rows
}

// Rows are those of a column from First up to End.
type Rows struct{ First, End int64 }

// AllRows has every row of any column.
var AllRows = Rows{0, math.MaxInt64}

// Written is the Go for some needs.
type Written struct {
	// Declarations go into the glue's first file.
	Declarations string
	// First is statements for the generated function to run before its residual.
	First string
	// Parameters has the static parameters that they start from. Each has a clause that says why a copy of it will
	// not do, or "" if one will.
	Parameters map[string]string
	// InLibrary says that they depend on parts of the standard library that are not exported.
	InLibrary bool
}

type writer struct {
	golowered.Routes
	Written
	text strings.Builder
	// nodes and cases are the routes that are data, and the steps of those.
	nodes   []string
	numbers map[tableNode]int
	cases   []string
	caseOf  map[string]int
	tables  int
}

type tableNode struct {
	golowered.Node
	toSlice bool
}

// Write returns the Go for some needs, and for no other rows. Those of the fixed values must be among them.
func Write(routes golowered.Routes, needs []Need, fixed []Fixed) (Written, error) {
	w := &writer{Routes: routes, numbers: map[tableNode]int{}, caseOf: map[string]int{}}
	w.Parameters = map[string]string{}
	rows := map[int]map[int64][]Rows{}
	for _, need := range needs {
		if rows[need.Form] == nil {
			rows[need.Form] = map[int64][]Rows{}
		}
		if need.Rows.First < need.Rows.End {
			rows[need.Form][need.Column] = append(rows[need.Form][need.Column], need.Rows)
		}
	}
	for _, form := range slices.Sorted(maps.Keys(rows)) {
		if err := w.writeForm(form, rows[form]); err != nil {
			return Written{}, err
		}
	}
	w.writeFixed(fixed)
	if w.tables > 0 {
		w.text.WriteString(spell.Template(follower, strings.Join(w.nodes, ""), strings.Join(w.cases, "")))
	}
	w.Written.Declarations = w.text.String() + routes.Declarations
	return w.Written, nil
}

// These take a form's number, its type, and statements that return the value of a row.
const (
	findValue = `func $find%d($local_site, $local_row, _, $local_index int64) %s {
	$local_row += $local_index
	%s}

`

	// The real memory may have less spare capacity than was recorded.
	findSlice = `func $find%[1]d($local_site, $local_row, $local_length, $local_capacity int64) %[2]s {
	if $local_capacity == 0 {
		return %[2]s{}
	}
	$local_rest := $rest%[1]d($local_site, $local_row)
	if $local_capacity > int64(len($local_rest)) {
		$local_capacity = int64(len($local_rest))
	}
	return $local_rest[:$local_length:$local_capacity]
}

func $rest%[1]d($local_site, $local_row int64) %[2]s {
	%[3]s}

`
)

// writeForm writes the function that gives one form, for some rows of some columns.
func (w *writer) writeForm(number int, rows map[int64][]Rows) error {
	form := w.Forms[number]
	var choices []choice
	for _, column := range slices.Sorted(maps.Keys(rows)) {
		listed := form.Columns[column]
		segments, ok := narrow(listed.Segments, rows[column])
		if !ok {
			return errors.New("it hands out a part of a static value, to which the generated file has no way")
		}
		statements := w.writtenOut(form, listed.Conversion, segments)
		if statements == "" {
			statements = w.table(form, listed.Conversion, segments)
		}
		choices = append(choices, choice{spell.Template("$local_site == %d", -1-column), statements})
	}
	format := findValue
	if form.IsSlice {
		format = findSlice
	}
	if choices == nil {
		choices = []choice{{statements: "return nil\n"}}
	}
	w.text.WriteString(spell.Template(format, number, form.Type, choose(choices)))
	return nil
}

// A choice is some statements that return, and when to run them.
type choice struct{ condition, statements string }

// choose writes choices of which one always holds.
func choose(choices []choice) string {
	var text strings.Builder
	for _, c := range choices[:len(choices)-1] {
		fmt.Fprintf(&text, "if %s {\n%s}\n", c.condition, c.statements)
	}
	return text.String() + choices[len(choices)-1].statements
}

// A piece is some rows of a segment, of which it leaves out the first skipped.
type piece struct {
	golowered.Segment
	skipped int64
}

// narrow returns the pieces of some segments that are wanted. It reports false if no row of a stretch has a route.
func narrow(segments []golowered.Segment, wanted []Rows) (pieces []piece, ok bool) {
	slices.SortFunc(wanted, func(a, b Rows) int { return cmp.Compare(a.First, b.First) })
	done := int64(0) // the rows before this have been dealt with
	for _, rows := range slices.Compact(wanted) {
		for len(segments) > 0 && segments[0].Row+segments[0].Count <= rows.First {
			segments = segments[1:]
		}
		if len(segments) == 0 || segments[0].Row >= rows.End {
			return nil, false
		}
		for i := 0; i < len(segments) && segments[i].Row < rows.End; i++ {
			whole := segments[i]
			first, end := max(whole.Row, rows.First, done), min(whole.Row+whole.Count, rows.End)
			switch last := len(pieces) - 1; {
			case first >= end:
			case first > whole.Row && last >= 0 && pieces[last].Row+pieces[last].Count == first:
				pieces[last].Count += end - first
			default:
				part := golowered.Segment{Row: first, Count: end - first, Node: whole.Node}
				pieces = append(pieces, piece{part, first - whole.Row})
			}
		}
		done = max(done, rows.End)
	}
	return pieces, true
}

// firstOf returns the node of a piece's first row.
func (w *writer) firstOf(p piece) golowered.Node {
	node := w.Nodes[p.Node]
	node.Index += p.skipped
	return node
}

// use notes what a step depends on, and returns its code.
func (w *writer) use(node golowered.Node, toSlice bool) golowered.Code {
	step := w.Steps[node.Step]
	w.InLibrary = w.InLibrary || step.InLibrary
	if step.Parameter != "" && w.Parameters[step.Parameter] == "" {
		w.Parameters[step.Parameter] = step.MustRepeat
	}
	if toSlice {
		return step.ToSlice
	}
	return step.ToPlace
}

// writtenOut returns statements that follow the routes each time. It is empty if that is impossible or slow.
func (w *writer) writtenOut(form golowered.Form, conversion golowered.Code, pieces []piece) string {
	if len(pieces) > mostWrittenOut || conversion.Expression == "" {
		return ""
	}
	var choices []choice
	for _, p := range pieces {
		node := w.firstOf(p)
		index := fmt.Sprint(node.Index)
		if p.Count > 1 {
			index = spell.Template("$local_row%+d", node.Index-p.Row)
		}
		place := w.expression(node, strings.TrimSuffix(index, "+0"), form.IsSlice, longestWrittenOut)
		if place == "" {
			return ""
		}
		statement := "return " + strings.ReplaceAll(conversion.Expression, "@", place) + "\n"
		choices = append(choices, choice{spell.Template("$local_row < %d", p.Row+p.Count), statement})
	}
	return choose(choices)
}

// expression writes a route of at most some steps, or is empty.
func (w *writer) expression(node golowered.Node, index string, toSlice bool, most int) string {
	from := ""
	if node.From != 0 {
		before := w.Nodes[node.From]
		if most > 1 {
			from = w.expression(before, fmt.Sprint(before.Index), false, most-1)
		}
		if from == "" {
			return ""
		}
	}
	return strings.NewReplacer("@", from, "#", index).Replace(w.use(node, toSlice).Expression)
}

// onceType takes the name of package sync.
const onceType = "type $tableOnce = %s.Once\n\n"

// table takes a number, the form's type, the length, the pieces, and statements that convert. Its variables have no
// initializers, so it works before those of the package have run. The printer has taken the names $table1 and so on.
const table = `var $filled%[1]d $tableOnce

var $routed%[1]d []%[2]s

func $routed%[1]d_fill() {
	$local_found := make([]interface{}, len($routes))
	$local_table := make([]%[2]s, %[3]d)
	for _, $local_piece := range [][3]int64{
%[4]s} {
		for $local_i := int64(0); $local_i < $local_piece[1]; $local_i++ {
			$local_at := $follow($local_found, $local_piece[2], $local_i)
			%[5]s$local_table[$local_piece[0]+$local_i] = $local_value
		}
	}
	$routed%[1]d = $local_table
}

`

// table writes a table of the values of some pieces, and returns statements that read it.
func (w *writer) table(form golowered.Form, conversion golowered.Code, pieces []piece) string {
	first, last := pieces[0].Row, pieces[len(pieces)-1]
	var list strings.Builder
	for _, p := range pieces {
		fmt.Fprintf(&list, "{%d, %d, %d},\n", p.Row-first, p.Count, w.number(tableNode{w.firstOf(p), form.IsSlice}))
	}
	w.tables++
	length := last.Row + last.Count - first
	w.text.WriteString(spell.Template(table, w.tables, form.Type, length, &list, conversion.Statements))
	row := strings.TrimSuffix(spell.Template("$local_row-%d", first), "-0")
	return spell.Template("$filled%[1]d.Do($routed%[1]d_fill)\nreturn $routed%[1]d[%[2]s]\n", w.tables, row)
}

// follower takes the nodes and the cases of their steps. A node starts from nothing if its from is negative.
const follower = `var $routes = [...]struct {
	from, step, index int64
	key               string
}{
%s}

func $follow($local_found []interface{}, $local_node, $local_further int64) ($local_at interface{}) {
	$local_route := $routes[$local_node]
	if $local_from := $local_route.from; $local_from >= 0 {
		if $local_found[$local_from] == nil {
			$local_found[$local_from] = $follow($local_found, $local_from, 0)
		}
		$local_at = $local_found[$local_from]
	}
	return $step($local_at, $local_route.step, $local_route.index+$local_further, $local_route.key)
}

func $step($local_at interface{}, $local_step, $local_index int64, $local_key string) interface{} {
	switch $local_step {
	%s}
	return $local_at
}

`

// number returns the place of a node in the data, and adds it if need be.
func (w *writer) number(node tableNode) int {
	if number, isKnown := w.numbers[node]; isKnown {
		return number
	}
	from := -1
	if node.From != 0 {
		from = w.number(tableNode{Node: w.Nodes[node.From]})
	}
	statements := w.use(node.Node, node.toSlice).Statements
	if _, isKnown := w.caseOf[statements]; !isKnown {
		w.caseOf[statements] = len(w.cases)
		w.cases = append(w.cases, fmt.Sprintf("case %d:\n%s", len(w.cases), statements))
	}
	w.numbers[node] = len(w.nodes)
	w.nodes = append(w.nodes, fmt.Sprintf("{%d, %d, %d, %+q},\n", from, w.caseOf[statements], node.Index, node.Key))
	return w.numbers[node]
}
