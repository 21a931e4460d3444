// Package explain says, line by line, what a specializer did with a source, and why.
package explain

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/show"
)

// A Fate is what became of a line. It is empty for one with no code to run.
type Fate string

// The fates.
const (
	Evaluated Fate = "evaluated"
	Kept      Fate = "kept"
	Partly    Fate = "partly kept"
	Removed   Fate = "removed"
)

// An Explanation is all that is shown.
type Explanation struct {
	Title      string         `json:"title"`
	File       string         `json:"file"`
	Method     string         `json:"method"`
	Parameters []show.Binding `json:"parameters"`
	Lines      []Line         `json:"lines"`
	Functions  []Function     `json:"functions,omitempty"`
	Budgets    []Use          `json:"budgets"`
	Residual   string         `json:"residual"`
	Warnings   diag.List      `json:"warnings"`
}

// A Line is one of the source's.
type Line struct {
	// File is set for a Go source, and Starts on the first line of each of its functions.
	File   string   `json:"file,omitempty"`
	Starts bool     `json:"-"`
	Number int      `json:"number"`
	Text   string   `json:"text"`
	Fate   Fate     `json:"fate,omitempty"`
	Why    []string `json:"why,omitempty"`
}

// A Function is what R1 made of one of the source's.
type Function struct {
	Name     string   `json:"name"`
	Unfolded uint64   `json:"unfolded"`
	Variants []string `json:"variants"`
	Unknown  []string `json:"made_unknown"`
}

// A Use is how much of a budget was used.
type Use struct {
	Budget string `json:"budget"`
	Used   uint64 `json:"used"`
	Limit  uint64 `json:"limit"`
}

// A Sheet gathers what became of each operation of a source.
type Sheet struct {
	program *core.Program
	names   *core.Names
	slots   []canon.Slot
	params  []core.Parameter
	*dependencies
	lineStarts []int
	marks      map[int][]mark
}

// A mark is the fate of an rvalue or an exit.
type mark struct {
	span core.Span
	fate Fate
	why  string
	// minor marks are plain returns, which count only on a line that has no others.
	minor bool
}

// NewSheet takes a program with the names that compiling it gave.
func NewSheet(p *core.Program, names *core.Names, slots []canon.Slot) *Sheet {
	s := &Sheet{program: p, names: names, slots: slots, dependencies: dependenciesOf(p, slots), marks: map[int][]mark{}}
	s.params, _ = names.Signature(p)
	offset := 0
	for line := range strings.Lines(names.Text) {
		s.lineStarts, offset = append(s.lineStarts, offset), offset+len(line)
	}
	return s
}

// lineOf counts from 1.
func (s *Sheet) lineOf(span core.Span) int { return sort.SearchInts(s.lineStarts, int(span.Start)+1) }

// An operation is an rvalue or an exit, and its number.
type operation struct {
	core.Node
	function *core.Function
	number   int
}

func operationsOf(f *core.Function) (all []operation) {
	number := 0 // a node's number is its position in core's one walk
	for n := range f.Nodes() {
		if n.Kind == core.RValueNode || n.Kind == core.TermNode && n.Exit != nil {
			all = append(all, operation{n, f, number})
		}
		number++
	}
	return all
}

func (op operation) args() []core.Operand {
	if op.Let != nil {
		return op.Let.Value.Args
	}
	return op.Exit.Args
}

func (s *Sheet) spanOf(op operation) core.Span {
	return s.names.Function(op.function.ID).Nodes[op.number]
}

func (s *Sheet) mark(op operation, fate Fate, why string) {
	span := s.spanOf(op)
	line := s.lineOf(span)
	isReturn := op.Exit != nil && op.Exit.Kind == core.Return
	minor := isReturn && (fate == Kept || fate == Partly || why == "")
	s.marks[line] = append(s.marks[line], mark{span, fate, why, minor})
}

// quote returns the name that a Let binds, or else its text if that is short.
func (s *Sheet) quote(op operation) string {
	const longest = 60
	if name, _, ok := s.names.NameOf(op.function.ID.LocalPlace(op.Let.Local)); ok {
		return "`" + name + "`"
	}
	span := s.spanOf(op)
	if text := s.names.Text[span.Start:span.End]; len(text) <= longest && !strings.Contains(text, "\n") {
		return "`" + text + "`"
	}
	return "this"
}

func (s *Sheet) nameOf(id core.FunctionID) string { return "`" + s.names.Function(id).Name + "`" }

// dependsOn names the dynamic parameters that reach an operation, if any do.
func (s *Sheet) dependsOn(op operation) string {
	var names []string
	for _, i := range s.reaching(op.function.ID, op.args()) {
		names = append(names, "`"+s.params[i].Name+"`")
	}
	if names == nil {
		return ""
	}
	return "depends on " + strings.Join(names, ", ")
}

// Lines returns the source with the marks made so far.
func (s *Sheet) Lines() (lines []Line) {
	for text := range strings.Lines(s.names.Text) {
		line := Line{Number: len(lines) + 1, Text: strings.TrimSuffix(text, "\n")}
		marks := s.marks[line.Number]
		if slices.ContainsFunc(marks, func(m mark) bool { return !m.minor && m.fate != Removed }) {
			marks = slices.DeleteFunc(marks, func(m mark) bool { return m.minor })
		}
		line.Fate, line.Why = fateOf(marks), reasonsOf(marks)
		lines = append(lines, line)
	}
	return lines
}

func fateOf(marks []mark) Fate {
	has := func(fate Fate) bool { return slices.ContainsFunc(marks, func(m mark) bool { return m.fate == fate }) }
	switch {
	case has(Partly), has(Kept) && (has(Evaluated) || has(Removed)):
		return Partly
	case has(Kept):
		return Kept
	case has(Evaluated):
		return Evaluated
	case has(Removed):
		return Removed
	}
	return ""
}

// isPartOfValue reports whether m lies within an operation whose value is shown.
func (m mark) isPartOfValue(outer mark) bool {
	showsValue := outer.fate == Evaluated && strings.Contains(outer.why, " is ")
	return showsValue && outer.span.Start <= m.span.Start && m.span.End <= outer.span.End
}

// reasonsOf gives the distinct reasons of a line's marks. It leaves out a value that is part of a later one.
func reasonsOf(marks []mark) (reasons []string) {
	const most, lookAhead = 6, 20
	for i, m := range marks {
		inner := m.fate == Evaluated && slices.ContainsFunc(marks[i+1:min(i+lookAhead, len(marks))], m.isPartOfValue)
		if m.why != "" && !inner && !slices.Contains(reasons, m.why) {
			if len(reasons) == most {
				return append(reasons, fmt.Sprintf("and %d more operations", len(marks)-i))
			}
			reasons = append(reasons, m.why)
		}
	}
	return reasons
}
