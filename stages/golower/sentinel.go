package golower

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file lets a static pointer, such as a sentinel error, come out of the generated
// function as itself. The layout notes which package-level variable holds the pointer, and
// the glue reads that variable, which is assumed never to change.

// A heldPointer is a pointer that a package-level variable is, or holds as an interface.
type heldPointer struct {
	variable *types.Var
	pointer  goinput.Value
}

func (l *layout) findHeldPointers() {
	for _, recorded := range l.snapshot.Variables {
		checked := l.lowering.Package(recorded.Package)
		if checked == nil {
			continue
		}
		variable, ok := checked.Types.Scope().Lookup(recorded.Name).(*types.Var)
		if !ok {
			continue
		}
		v := l.heap.At(recorded.Address, variable.Type())
		isKnown := func() bool { return !v.IsNil() && v.Opaque() == "" }
		if types.IsInterface(v.Type) && isKnown() {
			v = v.Elem()
		}
		if _, isPointer := v.Type.Underlying().(*types.Pointer); isPointer && isKnown() {
			l.heldAt[v.Elem().Address] = append(l.heldAt[v.Elem().Address], heldPointer{variable, v})
		}
	}
}

// pointer returns the kind and the payload of a pointer that is not nil.
func (l *layout) pointer(v goinput.Value) (kind, []int64) {
	address := l.addressOf(v.Elem(), 1)
	holder := l.holderOf(v)
	if holder == nil {
		return inWords, []int64{address}
	}
	t := l.lowering.canonical(v.Type)
	if !slices.Contains(l.holders[t], holder) {
		l.holders[t] = append(l.holders[t], holder)
	}
	return staticPointerKind{wordsColumn, t}, []int64{address, int64(slices.Index(l.holders[t], holder))}
}

// holderOf returns a variable by which the glue can name a pointer, or nil.
func (l *layout) holderOf(pointer goinput.Value) *types.Var {
	var holders []*types.Var
	for _, held := range l.heldAt[pointer.Elem().Address] {
		canName := l.lowering.glue.canRefer(held.variable) || l.copyError(held)
		if canName && types.Identical(held.pointer.Type, pointer.Type) {
			holders = append(holders, held.variable)
		}
	}
	if len(holders) == 0 {
		return nil
	}
	// Of several, one that is named as an error is the least likely to change.
	rank := func(v *types.Var) int {
		if strings.HasPrefix(strings.ToLower(v.Name()), "err") {
			return 0
		}
		return 1
	}
	return slices.MinFunc(holders, func(a, b *types.Var) int { return cmp.Compare(rank(a), rank(b)) })
}

// copyError gives a file that stands alone its own copy of an error, and reports whether it
// could. It must be from errors.New, and only unexported variables of the source package may
// hold it. The file's callers then cannot name the original, to tell the two apart.
func (l *layout) copyError(held heldPointer) bool {
	job := l.lowering.job
	isPublic := func(h heldPointer) bool { return h.variable.Exported() || h.variable.Pkg() != job.Target().Types }
	holders := l.heldAt[held.pointer.Elem().Address]
	if !job.wanted.StandAlone || !isPlainError(held.pointer.Type) || slices.ContainsFunc(holders, isPublic) {
		return false
	}
	return l.lowering.glue.copyError(held.variable, held.pointer.Elem().Field(0).Text())
}

// sentinel gives a static pointer of one variant as a value of type t, which is the
// pointer's type or an interface.
func (b *builder) sentinel(pointer value, pointerType, t types.Type) core.Operand {
	held := pointer.kind().(staticPointerKind).sentinel
	if held != b.canonical(pointerType) {
		b.bail("handing out a static %s that no variable within reach of the generated file holds",
			describe(pointerType))
	}
	holders := b.statics.holders[held]
	return b.search(pointer.parts[1].operand, upTo(len(holders)), func(i int) value {
		b.routine.variables[holders[i]] = true
		name := b.glue.variable(holders[i])
		body := "return " + name
		if !types.AssignableTo(holders[i].Type(), t) {
			body = code("v, _ := %s(%s).(%s)\nreturn v", b.glue.name(anyType), name, b.glue.name(t))
		}
		return b.plain(b.pure(b.carrierOf(t), body))
	}).operand
}
