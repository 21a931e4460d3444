package golower

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file lets a static pointer, such as a sentinel error, come out of the generated function
// as itself. The glue reads it from a package-level variable that is folded, and so holds it for
// ever. That is the variable from which the code loaded the pointer, wherever the glue can name it.
// An error may also be deeper in the variable, as in rules[3].err.

const (
	// longestRoute is the most steps from a variable to an error.
	longestRoute = 8
	// mostWays bounds the cases among which the code finds one pointer.
	mostWays = 4096
)

// A heldPointer is a pointer in the snapshot. Its type is canonical.
type heldPointer struct {
	to  goinput.Address
	typ types.Type
}

// A route leads from a variable to a pointer, or to an interface that holds it.
type route struct {
	// steps is the Go that follows the variable's name, and typ is the type that it gives.
	steps string
	typ   types.Type
}

// A way is how to hand out a pointer. If there is none, it has only a reason.
type way struct {
	variable *types.Var
	route
	reason string
}

// sentinel gives a static pointer of one variant as a value of type t, which is the
// pointer's type or an interface.
func (b *builder) sentinel(pointer value, pointerType, t types.Type) core.Operand {
	c := column{pointer.kind().(staticPointerKind).to, holders, b.canonical(pointerType)}
	b.statics.scanFor(c, func(l *layout, _ *staticPlace, row int64, v goinput.Value) { l.scanHolder(c, row, v) })
	ways := b.statics.ways[c]
	follow := func(i int) value {
		w := ways[i]
		if w.variable == nil {
			b.bail("%s", w.reason)
		}
		b.routine.variables[w.variable] = true
		held := b.glue.variable(w.variable) + w.steps
		body := "return " + held
		if !types.AssignableTo(w.typ, t) {
			body = code("v, _ := %s(%s).(%s)\nreturn v", b.glue.name(anyType), held, b.glue.name(t))
		}
		return b.plain(b.pure(b.carrierOf(t), body))
	}
	switch len(ways) {
	case 0:
		b.bail("a static value that the lowering cannot follow")
	case 1:
		return follow(0).operand
	}
	return b.search(b.read(c, pointer.parts), upTo(len(ways)), follow).operand
}

// scanHolder notes the way to hand out a pointer to a value.
func (l *layout) scanHolder(c column, row int64, target goinput.Value) {
	w := l.wayTo(heldPointer{target.Address, c.as}, target, c.place.region.variable)
	if len(l.ways[c]) >= mostWays && !slices.Contains(l.ways[c], w) {
		w = way{reason: "handing out one of too many static values of type " + describe(c.as)}
	}
	if !slices.Contains(l.ways[c], w) {
		l.ways[c], l.lowering.grew = append(l.ways[c], w), true
	}
	l.set(c, row, int64(slices.Index(l.ways[c], w)))
}

// wayTo tries the variable that the code loaded, and then any other.
func (l *layout) wayTo(pointer heldPointer, target goinput.Value, loaded *types.Var) way {
	held := l.holdersOf(pointer)
	if i := slices.IndexFunc(held, func(w way) bool { return w.variable == loaded }); i > 0 {
		held = slices.Concat(held[i:i+1], held)
	}
	reason := "handing out a static " + describe(pointer.typ) +
		" that no variable within reach of the generated file holds"
	for _, w := range held {
		canName := l.lowering.glue.CanRefer(w.variable)
		isFolded := l.lowering.isFolded(w.variable)
		switch {
		case isFolded && (canName || w.steps == "" && l.copyError(w.variable, pointer, target)):
			return w
		case canName:
			reason = code("handing out a static %s through %s, which may change unless it is listed as frozen,",
				describe(pointer.typ), fullName(w.variable))
		}
	}
	return way{reason: reason}
}

// holdersOf lists the variables in the snapshot that have a route to a pointer, the shortest routes first.
func (l *layout) holdersOf(pointer heldPointer) []way {
	if l.held != nil {
		return l.held[pointer]
	}
	l.held = map[heldPointer][]way{}
	for _, recorded := range l.snapshot.Variables {
		checked := l.lowering.Package(recorded.Package)
		if checked == nil {
			continue
		}
		if variable, ok := checked.Types.Scope().Lookup(recorded.Name).(*types.Var); ok {
			search := routeSearch{l, variable, map[heldPointer]bool{}}
			search.visit(l.heap.At(recorded.Address, variable.Type()), "", 0)
		}
	}
	for _, ways := range l.held {
		slices.SortStableFunc(ways, func(a, b way) int { return len(a.steps) - len(b.steps) })
	}
	return l.held[pointer]
}

// copyError gives a file that stands alone its own copy of an error, and reports whether it
// could. It must be from errors.New, and only unexported variables of the source package may
// hold it. The file's callers then cannot name the original, to tell the two apart.
func (l *layout) copyError(variable *types.Var, pointer heldPointer, target goinput.Value) bool {
	job := l.lowering.job
	isPublic := func(w way) bool { return w.variable.Exported() || w.variable.Pkg() != job.Target().Types }
	held := l.holdersOf(pointer)
	if !job.wanted.StandAlone || !isPlainError(pointer.typ) || slices.ContainsFunc(held, isPublic) {
		return false
	}
	// One error has one copy, however many variables hold it.
	first := slices.IndexFunc(held, func(w way) bool { return job.isFolded(w.variable) })
	return held[first].variable == variable && l.lowering.glue.copyError(variable, target.Field(0).Text())
}

// A routeSearch finds the pointer that a variable is, and the errors in it that the glue can select.
type routeSearch struct {
	*layout
	variable *types.Var
	seen     map[heldPointer]bool
}

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

func (s routeSearch) visit(v goinput.Value, steps string, depth int) {
	if depth > longestRoute || !holds(v.Type, isReference) || isReference(v.Type) && !isRecorded(v) {
		return
	}
	switch t := v.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if s.lowering.glue.CanSelect(t.Field(i)) {
				s.visit(v.Field(i), steps+"."+t.Field(i).Name(), depth+1)
			}
		}
	case *types.Array:
		s.visitElements(v, t.Len(), steps, depth)
	case *types.Slice:
		if s.isWellTyped(v.Index(0), v.Len()) {
			s.visitElements(v, v.Len(), steps, depth)
		}
	case *types.Map:
		for i := range v.Len() {
			key, element := v.Entry(i)
			if literal := literalOf(key); literal != "" {
				s.visit(element, steps+"["+literal+"]", depth+1)
			}
		}
	case *types.Interface:
		if s.isWellTyped(v.Elem(), 1) {
			s.note(v.Elem(), route{steps, v.Type})
		}
	case *types.Pointer:
		// Go selects a field through a pointer by itself, and indexes an array.
		_, isStruct := t.Elem().Underlying().(*types.Struct)
		_, isArray := t.Elem().Underlying().(*types.Array)
		if s.note(v, route{steps, v.Type}) && (isStruct || isArray) && s.isWellTyped(v.Elem(), 1) {
			s.visit(v.Elem(), steps, depth)
		}
	}
}

func (s routeSearch) visitElements(v goinput.Value, count int64, steps string, depth int) {
	if !holds(elementOf(v.Type), isReference) || s.lowering.Sizes.Sizeof(elementOf(v.Type)) == 0 {
		return
	}
	for i := range count {
		s.visit(v.Index(i), code("%s[%d]", steps, i), depth+1)
	}
}

// note reports whether v is a pointer that the search has not met before.
func (s routeSearch) note(v goinput.Value, by route) bool {
	if _, isPointer := v.Type.Underlying().(*types.Pointer); !isPointer || !isRecorded(v) {
		return false
	}
	pointer := heldPointer{v.Elem().Address, s.lowering.canonical(v.Type)}
	if s.seen[pointer] {
		return false
	}
	s.seen[pointer] = true
	if by.steps == "" || types.Implements(v.Type, errorInterface) {
		s.held[pointer] = append(s.held[pointer], way{variable: s.variable, route: by})
	}
	return true
}

func isRecorded(reference goinput.Value) bool { return !reference.IsNil() && reference.Opaque() == "" }

// literalOf returns the Go for a key of a map, or "" if it is not a string or an integer.
func literalOf(key goinput.Value) string {
	switch {
	case is(key.Type, types.IsString):
		return strconv.Quote(key.Text())
	case isUnsigned(key.Type):
		return strconv.FormatUint(uint64(key.Int()), 10)
	case is(key.Type, types.IsInteger):
		return strconv.FormatInt(key.Int(), 10)
	}
	return ""
}
