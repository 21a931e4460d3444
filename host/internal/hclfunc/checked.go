package hclfunc

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func takesNumberOrCollection(f function.Function) bool {
	params := f.Params()
	if f.VarParam() != nil {
		params = append(params, *f.VarParam())
	}
	return slices.ContainsFunc(params, func(p function.Parameter) bool {
		return p.Type == cty.Number || p.Type.IsCollectionType()
	})
}

// checked has f's arguments converted by [Convert], where HCL would use cty's slower and
// less careful conversion. If there is a share, it also sizes the result before making it.
func checked(f function.Function, share sizing) function.Function {
	params, rest := f.Params(), f.VarParam()
	spec := &function.Spec{Type: returnsAnything}
	for _, p := range params {
		spec.Params = append(spec.Params, withMarks(anything(p.Name)))
	}
	if rest != nil {
		spec.VarParam = new(withMarks(anything(rest.Name)))
	}
	spec.Impl = func(given []cty.Value, _ cty.Type) (cty.Value, error) {
		args := make([]cty.Value, len(given))
		for i := range given {
			param := rest
			if i < len(params) {
				param = &params[i]
			}
			var err error
			if args[i], err = Convert(given[i], param.Type); err != nil {
				return cty.NilVal, function.NewArgError(i, err)
			}
		}
		if share != nil && share(args) > 1 {
			return cty.NilVal, ErrResultTooLarge
		}
		return f.Call(args)
	}
	return function.New(spec)
}
