package constancy

import (
	"go/types"
	"slices"
)

// A walk goes through all the memory that a value leads to, as reflection does in fmt and encoding/json.
type walk struct {
	*site
	// calls names the methods that it calls, of whatever it meets.
	calls []string
	// fills says that it also writes what it meets, with references to new memory.
	fills bool
	// showsAddresses says that a pointer which has none of the methods comes out as its address.
	// hasPointerVerb says that any reference may.
	showsAddresses, hasPointerVerb bool
	seen                           map[*place]bool
}

func (w *walk) value(v typed) {
	for i, part := range partsOf(v.typ) {
		w.value(typed{v.part(i), part})
	}
	reference := typed{v.value, withoutArrays(v.typ)}
	if v.node == nil {
		return
	}
	if w.showsAddresses && w.isShownAsAddress(v.typ) {
		w.vary("formats an address")
	}
	w.through(reference, func(p *place) { w.place(p, targetOf(reference.typ)) })
	if types.IsInterface(reference.typ) {
		w.each(v.node, func(p *place) { w.held(p, v.typ) })
	}
}

func (w *walk) isShownAsAddress(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Signature, *types.Chan:
		return len(w.methodsOf(t)) == 0
	}
	return false
}

// held goes into what an interface of type t holds.
func (w *walk) held(p *place, t types.Type) {
	switch region := p.object.region; {
	case region == nil:
		if w.hasPointerVerb && w.holdsReference(p.object.boxed) {
			w.vary("formats an address")
		}
		w.place(p, p.object.boxed)
	case region.contents.isComplete(t):
		for _, held := range region.contents.Types {
			if types.AssignableTo(held, t) {
				w.place(p.as(held), held)
			}
		}
	case region.isOfLibrary || p.object == w.standard:
		w.place(p, types.Typ[types.Int])
	case len(w.calls) > 0:
		w.callInRegion(p.object, w.calls[0], nil, value{})
	}
}

func (w *walk) place(p *place, t types.Type) {
	w.noteRead(p.object)
	if p.object == w.outside {
		return
	}
	w.callMethods(p, t)
	if w.seen[p] {
		return
	}
	w.seen[p] = true
	if region := p.object.region; region != nil {
		for _, given := range region.given {
			w.value(given)
		}
	}
	if w.fills && p.object.boxed == nil {
		w.store(typed{w.valueWith(t, w.ownRegion().root), t}, p)
	}
	w.value(typed{w.valueAt(p, t), t})
}

// callMethods calls the methods of the value of type t in a place, and those of its fields and elements.
func (w *walk) callMethods(p *place, t types.Type) {
	const workOfALookup = 50
	w.work += workOfALookup
	pointer := types.NewPointer(t)
	for _, method := range w.methodsOf(pointer) {
		if w.onlyFormats(method) {
			continue
		}
		receiver := typed{w.valueWith(pointer, p), pointer}
		args := w.argumentsFor(method.Type().(*types.Signature), w.ownRegion().root)
		called := call{function: w.ssa.MethodValue(method), args: append([]typed{receiver}, args...)}
		if method.Obj().Name() == "LogValue" {
			// What this gives is logged in turn, which is not followed.
			called.results = w.newValue(called.function.Signature.Results())
			w.escape(called.results, "LogValue hands it to its callers")
		}
		w.callFunction(called)
	}
	if array, isArray := t.Underlying().(*types.Array); isArray {
		w.callMethods(p, array.Elem())
		return
	}
	for i, part := range partsOf(t) {
		w.callMethods(p.part(i), part)
	}
}

// onlyFormats reports whether a method is one with which a type of the standard library prints or encodes itself, and
// whose source is not read. It does no more than the walk.
func (w *walk) onlyFormats(method *types.Selection) bool {
	pkg := method.Obj().Pkg()
	return w.isStandard(pkg) && !w.packages[pkg].Bodies && slices.Contains(logging, method.Obj().Name())
}

func (w *walk) methodsOf(t types.Type) (methods []*types.Selection) {
	for method := range w.ssa.MethodSets.MethodSet(t).Methods() {
		if slices.Contains(w.calls, method.Obj().Name()) {
			methods = append(methods, method)
		}
	}
	return methods
}
