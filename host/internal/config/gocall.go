package config

import (
	"errors"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

// A GoStatic is the value of a static parameter of a Go source.
type GoStatic struct {
	// Call is the function that gocall names. If it is empty, the one element of Args is the value.
	Call string
	Args []GoData

	sensitive bool
}

// GoData is the bytes of File if that is set, and otherwise a value that holds no artifact.
type GoData struct {
	Value cty.Value
	File  string
}

// goCallType carries a call through HCL expressions, which cannot look inside it.
var goCallType = cty.Capsule("gocall", reflect.TypeFor[GoStatic]())

func goCallFunction() function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "function", Type: cty.String}},
		VarParam: &function.Parameter{
			Name: "arguments", Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true,
		},
		Type: function.StaticReturnType(goCallType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			call := &GoStatic{Call: args[0].AsString()}
			if !token.IsIdentifier(call.Call) {
				return cty.NilVal, function.NewArgErrorf(0, "give the bare name of a function of the source package")
			}
			for i, arg := range args[1:] {
				data, err := goData(arg)
				if err != nil {
					return cty.NilVal, function.NewArgError(i+1, err)
				}
				call.Args = append(call.Args, data)
			}
			return cty.CapsuleVal(goCallType, call), nil
		},
	})
}

func goData(v cty.Value) (GoData, error) {
	if input, ok := asInput(v); ok && input.File != "" {
		return GoData{File: input.File}, nil
	}
	for _, part := range cty.DeepValues(v) {
		if part.Type().IsCapsuleType() {
			return GoData{}, errors.New("this must be plain data, or a rawfile by itself")
		}
	}
	return GoData{Value: v}, nil
}

// noteGoSource marks a specialization whose source is a folder, and gives it the default budgets of such.
func (l *loader) noteGoSource(spec *Spec) {
	info, err := os.Stat(spec.Source)
	if err != nil || !info.IsDir() {
		return
	}
	spec.IsGo, spec.Budgets = true, quota.GoBudgets()
	if spec.Entry == "" {
		l.fail(spec.attributes["source"].Expr.Range(),
			diag.New("UnknownEntry", "the source is a folder, so a Go package, and there is no entry").
				Try(`add entry = "NAME", the function or method to specialize, or name a .nx file`))
	}
}

func (s *Spec) defaultPipeline() string {
	if s.IsGo {
		return "r1"
	}
	return "r0"
}

// Siblings returns all the specializations of the file that s is in.
func (s *Spec) Siblings() []*Spec { return s.loader.specs }

// takeGoStatics moves the static values of a Go source to GoStatic. It refuses gocall for any other source.
func (l *loader) takeGoStatics(spec *Spec) {
	for _, name := range slices.Sorted(maps.Keys(spec.Static)) {
		at := within(spec.attributes["static"].Expr, name)
		v := spec.Static[name]
		isCall := !v.IsNull() && v.Type() == goCallType
		if !spec.IsGo {
			if isCall {
				l.fail(at, diag.New("MistypedValue", "gocall needs a Go source, and %s is not a folder", spec.Source).
					Try("set source to the folder of a Go package"))
			}
			continue
		}
		if spec.GoStatic == nil {
			spec.GoStatic = map[string]GoStatic{}
		}
		delete(spec.Static, name)
		if v.Type() == artifactType {
			l.refuseSecret(at, "this artifact", v)
		}
		v, marks := v.UnmarkDeep()
		if isCall {
			call := *v.EncapsulatedValue().(*GoStatic)
			call.sensitive = len(marks) > 0
			spec.GoStatic[name] = call
			continue
		}
		data, err := goData(v)
		if err != nil {
			l.fail(at, diag.New("MistypedValue", "%s holds a gocall, a rawfile or a stage's output", name).
				Try("a static value of a Go source is plain data, or one gocall or rawfile by itself"))
		}
		spec.GoStatic[name] = GoStatic{Args: []GoData{data}, sensitive: len(marks) > 0}
	}
}
