package constancy

import (
	"go/types"
	"slices"
)

// This file finds the static values that can be handed to any code, since they give it no way to write: an error
// of errors.New, a *time.Location, an interface that holds a number, a function value. Such a reference points to an
// object that stands for its type, and not to the static memory. That object may escape, and then its code is run.

// A seal lists the code that the holder of a sealed reference can run.
type seal struct {
	// isOfInterface says that the reference is an interface, which holds the same when it is converted to another.
	isOfInterface bool

	// Contents lists what the reference may lead to.
	Contents
}

func (w *writeSearch) isStatic(o *object) bool { return o == w.static || w.seals[o] != nil }

// sealedOrStatic returns the place that a reference of some type points to, when it is given another.
func (w *writeSearch) sealedOrStatic(t types.Type, p *place) *place {
	if !w.isStatic(p.object) {
		return p
	}
	isSealed := p.object != w.static
	if isSealed && w.seals[p.object].isOfInterface && types.IsInterface(t) {
		return p
	}
	if sealed := w.sealedFor(t); sealed != nil {
		return sealed.root
	}
	if isSealed {
		return w.static.root
	}
	return p
}

// sealedFor returns the object that stands for the static references of a type, or nil if they are not sealed.
func (w *writeSearch) sealedFor(t types.Type) *object {
	sealed, isKnown := w.sealing[t]
	if isKnown {
		return sealed
	}
	sealed, isKnown = w.sealed.At(t).(*object)
	if found := (&seal{isOfInterface: types.IsInterface(t)}); !isKnown && w.addToSeal(found, t) {
		sealed = w.newObject()
		sealed.region, sealed.immutable = &region{contents: &found.Contents}, true
		w.seals[sealed] = found
		w.add(sealed.filling, w.static.root)
	}
	w.sealing[t] = sealed
	w.sealed.Set(t, sealed)
	return sealed
}

// addToSeal adds the code of the static values of a type, and reports whether all their references are sealed.
func (w *writeSearch) addToSeal(s *seal, t types.Type) bool {
	if !w.holdsReference(t) {
		return true
	}
	switch under := withoutArrays(t).(type) {
	case *types.Struct:
		return !slices.ContainsFunc(partsOf(under), func(part types.Type) bool { return !w.addToSeal(s, part) })
	case *types.Pointer:
		return isSealed(under) && (!types.Implements(under, errorType.Underlying().(*types.Interface)) ||
			!w.holdsReference(under.Elem()) || w.addToSeal(s, errorType))
	case *types.Signature:
		for _, function := range w.Contents.Functions {
			if types.Identical(function.Type.Underlying(), under) {
				s.Functions = append(s.Functions, function)
			}
		}
		return w.Contents.isComplete(under)
	case *types.Interface:
		for _, held := range w.Contents.Types {
			if types.Implements(held, under) && !slices.Contains(s.Types, held) {
				s.Types = append(s.Types, held)
				if !w.addToSeal(s, held) {
					return false
				}
			}
		}
		return w.Contents.isComplete(under)
	}
	return false
}
