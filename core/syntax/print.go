package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// Print returns a verified program as text that compiles back to the same bytes.
// Its entry is named main. names may be nil, partial or wrong.
func Print(p *core.Program, names *core.Names) string {
	w := &printer{
		globals: newNamer(nil), builtIn: newNamer(nil), sums: map[core.TypeKey]*printedSum{},
		arrays: map[*core.Array]string{}, functions: map[core.FunctionID]string{}, visited: map[core.TypeKey]bool{},
	}
	if p.NeedsX2() {
		w.reserveBuiltInNames(p.NeedsX3())
	}
	withoutDeep := core.Program{Functions: p.Functions}
	if p.Deep && !withoutDeep.NeedsX2() {
		w.WriteString("profile X2\n")
	}
	namesOf := func(f *core.Function) *core.FunctionNames { return cmp.Or(names.Function(f.ID), &core.FunctionNames{}) }

	w.functions[p.Entry] = w.globals.take("main", "")
	inferred := &core.Program{}
	for _, f := range p.Functions {
		if f.ID != p.Entry {
			w.functions[f.ID] = w.globals.take(namesOf(f).Name, fmt.Sprintf("f%d", f.ID))
		}
		undeclared := &core.Function{ID: f.ID, Params: f.Params, Result: f.Result, Body: f.Body}
		inferred.Functions = append(inferred.Functions, undeclared)
		w.declareAll(f)
	}
	core.Infer(inferred)
	next := uint64(0)
	for i, f := range p.Functions {
		if w.Len() > 0 {
			w.WriteByte('\n')
		}
		w.function(f, pin(&next, uint32(f.ID)), inferred.Functions[i], namesOf(f))
	}
	return w.String()
}

type printer struct {
	strings.Builder
	// builtIn has the names that no function, type or constructor may take, and globals those that they have.
	builtIn, globals *namer
	sums             map[core.TypeKey]*printedSum
	arrays           map[*core.Array]string
	functions        map[core.FunctionID]string
	// visited has the types whose sums have been declared.
	visited map[core.TypeKey]bool

	// Of the function being printed:
	namer     *namer
	given     map[core.Local]string
	locals    map[core.Local]string
	types     map[core.Local]*core.Type
	reads     map[core.Local]int
	nextLocal uint64
}

// pin returns what to write after a name so that it gets this id.
func pin(next *uint64, id uint32) string {
	follows := *next == uint64(id)
	*next = uint64(id) + 1
	if follows {
		return ""
	}
	return "#" + strconv.FormatUint(uint64(id), 10)
}

func listOf[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

// tupleOfText tells a tuple of one or none from brackets and from unit.
func tupleOfText[T any](items []T, text func(T) string) string {
	if len(items) < 2 {
		return "(" + listOf(items, text) + ",)"
	}
	return "(" + listOf(items, text) + ")"
}

// function prints f's regions and effects only where they are not those that the compiler would infer.
func (w *printer) function(f *core.Function, id string, inferred *core.Function, names *core.FunctionNames) {
	w.namer = newNamer(w.globals)
	w.given, w.locals, w.reads = map[core.Local]string{}, map[core.Local]string{}, map[core.Local]int{}
	w.types, w.nextLocal = f.LocalTypes(), 0
	for _, l := range names.Locals {
		w.given[l.Local] = l.Name
	}
	for n := range f.Nodes() {
		if n.Kind == core.OperandNode && n.Operand.IsLocal() {
			w.reads[n.Operand.Local()]++
		}
	}
	params := listOf(f.Params, func(p core.Param) string { return w.bind(p.Local) + ": " + w.typ(p.Type) })
	fmt.Fprintf(w, "fn %s%s(%s) -> %s ", w.functions[f.ID], id, params, w.typ(f.Result))
	if !slices.Equal(f.Regions, inferred.Regions) {
		fmt.Fprintf(w, "regions(%s) ", listOf(f.Regions, func(r core.Region) string { return fmt.Sprint(r) }))
	}
	if !slices.Equal(f.Effects, inferred.Effects) {
		fmt.Fprintf(w, "raises(%s) ", listOf(f.Effects, core.Fault.String))
	}
	w.block(&f.Body, 0)
	w.WriteByte('\n')
}

// bind names a local, and returns what to write where it is bound.
func (w *printer) bind(l core.Local) string {
	w.locals[l] = w.namer.take(w.given[l], fmt.Sprintf("v%d", l))
	return w.locals[l] + pin(&w.nextLocal, uint32(l))
}

// line starts a line. Indentation stops growing, so that the text stays linear in size.
func (w *printer) line(depth int) {
	const deepest = 24
	w.WriteByte('\n')
	w.WriteString(strings.Repeat("  ", min(depth, deepest)))
}

func (w *printer) block(b *core.Block, depth int) {
	w.WriteByte('{')
	operand := ""
	for i := range b.Lets {
		let := &b.Lets[i]
		value := w.rvalue(&let.Value)
		if i == len(b.Lets)-1 && w.needsNoName(let, &b.Exit) {
			operand = value
			w.nextLocal++
			break
		}
		w.line(depth + 1)
		w.WriteString("let " + w.bind(let.Local))
		if needsType(let) {
			w.WriteString(": " + w.typ(let.Type))
		}
		w.WriteString(" = " + value + ";")
	}
	if b.Exit.Kind != core.TailCall && operand == "" {
		operand = w.operand(b.Exit.Args[0])
	}
	w.line(depth + 1)
	w.exit(&b.Exit, operand, depth+1)
	w.line(depth)
	w.WriteByte('}')
}

// needsType reports whether a Let's value does not show its type.
func needsType(let *core.Let) bool {
	r := &let.Value
	switch {
	case r.Kind == core.Constant:
		return let.Type.Region() != 0
	case r.Kind != core.Operate:
		return false
	case r.Operation == core.OpMake:
		return let.Type.Element().Kind() == core.KindByte
	default:
		return r.Operation.IsForeign()
	}
}

// needsNoName reports whether compiling the exit with the Let's value in it makes that very Let again.
func (w *printer) needsNoName(let *core.Let, e *core.Exit) bool {
	kind := let.Value.Kind
	isOnlyUse := e.Kind != core.TailCall && e.Args[0] == core.Read(let.Local) && w.reads[let.Local] == 1
	isAnonymous := w.nextLocal == uint64(let.Local) && w.given[let.Local] == ""
	wouldBeTailCall := kind == core.Call && e.Kind == core.Return
	return isOnlyUse && isAnonymous && !wouldBeTailCall && kind != core.Use && kind != core.Constant && !needsType(let)
}

func (w *printer) exit(e *core.Exit, operand string, depth int) {
	switch e.Kind {
	case core.Return:
		w.WriteString(operand)
	case core.TailCall:
		w.WriteString(w.call(w.functions[e.Callee], e.Args))
	case core.Raise:
		fmt.Fprintf(w, "raise(%s, %s)", e.Fault, operand)
	case core.If:
		w.WriteString("if " + operand + " ")
		w.block(&e.Arms[0].Body, depth)
		w.WriteString(" else ")
		w.block(&e.Arms[1].Body, depth)
	case core.Case:
		w.WriteString("match " + operand + " {")
		constructors := w.sums[w.types[e.Args[0].Local()].Key()].constructors
		for i := range e.Arms {
			w.line(depth + 1)
			w.WriteString(constructors[i])
			if len(e.Arms[i].Bindings) > 0 {
				w.WriteString("(" + listOf(e.Arms[i].Bindings, w.bind) + ")")
			}
			w.WriteString(" => ")
			w.block(&e.Arms[i].Body, depth+1)
		}
		w.line(depth)
		w.WriteByte('}')
	}
}

func (w *printer) operand(o core.Operand) string {
	if o.IsLocal() {
		return w.locals[o.Local()]
	}
	return o.Value().String()
}

func (w *printer) call(callee string, args []core.Operand) string {
	return callee + "(" + listOf(args, w.operand) + ")"
}

func (w *printer) index(args []core.Operand) string {
	return w.operand(args[0]) + "[" + w.operand(args[1]) + "]"
}

func (w *printer) rvalue(r *core.RValue) string {
	switch r.Kind {
	case core.Use:
		return w.operand(r.Args[0])
	case core.Tuple:
		return tupleOfText(r.Args, w.operand)
	case core.Project:
		return fmt.Sprintf("%s.%d", w.operand(r.Args[0]), r.Index)
	case core.Construct:
		s := w.sums[r.Sum.Key()]
		constructor := s.name + "." + s.constructors[r.Index]
		if len(r.Args) == 0 {
			return constructor
		}
		return w.call(constructor, r.Args)
	case core.Call:
		return w.call(w.functions[r.Callee], r.Args)
	case core.Constant:
		return w.arrays[r.Array]
	case core.Operate:
		if r.Operation == core.OpGet {
			return w.index(r.Args)
		}
		return w.call(r.Operation.String(), r.Args)
	default:
		return w.primitive(r)
	}
}

func (w *printer) primitive(r *core.RValue) string {
	text := Operator(r.Primitive)
	switch {
	case text == "[]":
		return w.index(r.Args)
	case len(r.Args) == 2:
		return w.operand(r.Args[0]) + " " + text + " " + w.operand(r.Args[1])
	case text == "-" && r.Args[0].IsLocal():
		return "-" + w.operand(r.Args[0])
	default:
		return w.call(text, r.Args)
	}
}
