package hclfunc

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert converts a value as cty does, but refuses a number that [CheckNumber] would. It
// also builds collections itself where it can, since cty takes time that is quadratic in
// their length.
func Convert(v cty.Value, want cty.Type) (cty.Value, error) {
	if want == cty.DynamicPseudoType {
		return v, nil
	}
	v, marks := v.Unmark()
	converted, err := convertUnmarked(v, want)
	if err != nil {
		return cty.NilVal, err
	}
	return converted.WithMarks(marks), nil
}

func convertUnmarked(v cty.Value, want cty.Type) (cty.Value, error) {
	if v.IsNull() || !v.IsKnown() {
		return convert.Convert(v, want)
	}
	var built cty.Value
	var err error
	switch t := v.Type(); {
	case t == cty.String && want == cty.Number:
		err = CheckNumber(v.AsString())
	case isSequence(t) && (want.IsListType() || want.IsSetType()):
		built, err = buildSequence(v, want)
	case isKeyed(t) && want.IsMapType():
		built, err = buildMap(v, want)
	case t.IsObjectType() && want.IsObjectType():
		v, err = convertAttributes(v, want)
	}
	switch {
	case errors.Is(err, ErrNumberOutOfRange) || errors.Is(err, errTooPrecise):
		return cty.NilVal, err
	case built != cty.NilVal:
		return built, nil
	}
	// cty settles the rest, and says which element is wrong if one is.
	return convert.Convert(v, want)
}

func isSequence(t cty.Type) bool { return t.IsTupleType() || t.IsListType() || t.IsSetType() }
func isKeyed(t cty.Type) bool    { return t.IsObjectType() || t.IsMapType() }

// convertAlike converts each element. It gives nil unless there are some, and they then
// all have one type.
func convertAlike(elements []cty.Value, want cty.Type) ([]cty.Value, error) {
	for i := range elements {
		var err error
		if elements[i], err = Convert(elements[i], want); err != nil {
			return nil, err
		}
		if !elements[i].Type().Equals(elements[0].Type()) {
			return nil, nil
		}
	}
	return elements, nil
}

func buildSequence(v cty.Value, want cty.Type) (cty.Value, error) {
	elements, err := convertAlike(v.AsValueSlice(), want.ElementType())
	switch {
	case elements == nil:
		return cty.NilVal, err
	case want.IsSetType():
		return cty.SetVal(elements), nil
	}
	return cty.ListVal(elements), nil
}

func buildMap(v cty.Value, want cty.Type) (cty.Value, error) {
	var keys []string
	var elements []cty.Value
	for key, element := range v.Elements() {
		keys, elements = append(keys, key.AsString()), append(elements, element)
	}
	elements, err := convertAlike(elements, want.ElementType())
	if elements == nil {
		return cty.NilVal, err
	}
	byKey := make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		byKey[key] = elements[i]
	}
	return cty.MapVal(byKey), nil
}

// convertAttributes converts those that want has, which leaves cty little to do.
func convertAttributes(v cty.Value, want cty.Type) (cty.Value, error) {
	attributes := v.AsValueMap()
	for name, attribute := range attributes {
		if !want.HasAttribute(name) {
			continue
		}
		var err error
		if attributes[name], err = Convert(attribute, want.AttributeType(name)); err != nil {
			return v, err
		}
	}
	return cty.ObjectVal(attributes), nil
}
