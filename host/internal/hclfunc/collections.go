package hclfunc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var errNotASequence = errors.New("it takes a list, a set or a tuple")

var listOfBools = function.Parameter{Name: "list", Type: cty.List(cty.Bool)}

// For alltrue and anytrue, a null is false.
var (
	allTrueFunc = ofParameter(listOfBools, func(list cty.Value) (cty.Value, error) {
		notTrue := func(v cty.Value) bool { return !v.RawEquals(cty.True) }
		return cty.BoolVal(!slices.ContainsFunc(list.AsValueSlice(), notTrue)), nil
	})
	anyTrueFunc = ofParameter(listOfBools, func(list cty.Value) (cty.Value, error) {
		return cty.BoolVal(slices.ContainsFunc(list.AsValueSlice(), cty.True.RawEquals)), nil
	})
)

// coalesceFunc gives the first argument that is neither null nor an empty string, as the
// type that they all have in common.
var coalesceFunc = function.New(&function.Spec{
	VarParam: new(anything("values")),
	Type:     returnsAnything,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		types := make([]cty.Type, len(args))
		for i, arg := range args {
			types[i] = arg.Type()
		}
		common, _ := convert.UnifyUnsafe(types)
		if common == cty.NilType {
			return cty.NilVal, errors.New("all its arguments must have the same type")
		}
		for _, arg := range args {
			if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
				return Convert(arg, common)
			}
		}
		return cty.NilVal, errors.New("every argument is null or an empty string")
	},
})

// indexFunc finds a value in a list.
var indexFunc = function.New(&function.Spec{
	Params: []function.Parameter{anything("list"), {Name: "value", Type: cty.DynamicPseudoType}},
	Type:   returnsAnything,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		list, wanted := args[0], args[1]
		if list.IsNull() || !list.Type().IsListType() && !list.Type().IsTupleType() {
			return cty.NilVal, errors.New("it takes a list or a tuple")
		}
		for i, element := range list.Elements() {
			if element.Equals(wanted).True() {
				return i, nil
			}
		}
		return cty.NilVal, errors.New("the value is not in the list")
	},
})

// lengthFunc is not sensitive merely because an element is.
var lengthFunc = OfMarkedValue(func(marked cty.Value) (cty.Value, error) {
	v, marks := marked.Unmark()
	switch {
	case v.Type() == cty.String:
		return stdlib.Strlen(marked)
	case v.IsNull() || !v.CanIterateElements():
		return cty.NilVal, errors.New("it takes a string or a collection")
	}
	return cty.NumberIntVal(int64(v.LengthInt())).WithMarks(marks), nil
})

// lookupFunc takes a default that may be null, or left out.
var lookupFunc = function.New(&function.Spec{
	Params:   []function.Parameter{withMarks(anything("map")), {Name: "key", Type: cty.String}},
	VarParam: new(withMarks(anything("default"))),
	Type:     returnsAnything,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		collection, marks := args[0].Unmark()
		found, err := lookup(collection, args[1], args[2:])
		if err != nil {
			return cty.NilVal, err
		}
		return found.WithMarks(marks), nil
	},
})

func lookup(collection, key cty.Value, defaults []cty.Value) (cty.Value, error) {
	t := collection.Type()
	switch {
	case len(defaults) > 1:
		return cty.NilVal, errors.New("it takes a map, a key and at most one default")
	case collection.IsNull() || !isKeyed(t):
		return cty.NilVal, function.NewArgErrorf(0, "it must be a map or an object")
	}
	if len(defaults) == 1 && t.IsMapType() {
		converted, err := Convert(defaults[0], t.ElementType())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(2, "it must have the type of the map's elements")
		}
		defaults = []cty.Value{converted}
	}
	switch {
	case t.IsObjectType() && t.HasAttribute(key.AsString()):
		return collection.GetAttr(key.AsString()), nil
	case t.IsMapType() && collection.HasIndex(key).True():
		return collection.Index(key), nil
	case len(defaults) == 1:
		return defaults[0], nil
	}
	return cty.NilVal, fmt.Errorf("there is no key %.80q, and no default", key.AsString())
}

// one gives the only element of a collection, or null if it has none.
func one(v cty.Value) (cty.Value, error) {
	switch {
	case v.IsNull() || !isSequence(v.Type()):
		return cty.NilVal, errNotASequence
	case v.LengthInt() > 1:
		return cty.NilVal, fmt.Errorf("it takes at most one element, and is given %d", v.LengthInt())
	case v.LengthInt() == 1:
		return v.AsValueSlice()[0], nil
	case v.Type().IsTupleType():
		return cty.NullVal(cty.DynamicPseudoType), nil
	}
	return cty.NullVal(v.Type().ElementType()), nil
}

func sum(v cty.Value) (cty.Value, error) {
	if v.IsNull() || !isSequence(v.Type()) {
		return cty.NilVal, errNotASequence
	}
	if v.LengthInt() == 0 {
		return cty.NilVal, errors.New("it takes at least one number; concat([0], LIST) always has one")
	}
	var total cty.Value
	for i, element := range v.AsValueSlice() {
		number, err := Convert(element, cty.Number)
		if err != nil || number.IsNull() {
			return cty.NilVal, fmt.Errorf("element %d is not a number", i)
		}
		if i == 0 {
			total = number
		} else if total, err = addition.apply(total, number); err != nil {
			return cty.NilVal, err
		}
	}
	return total, nil
}
