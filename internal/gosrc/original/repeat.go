package original

import (
	"encoding/json"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// This file makes a static value in the user's program as the helper program did: by its gocall, or by
// decoding its data. That puts all the arguments into the generated file.

// waysToRepeat returns the Repeated and the Unshown of a [golowered.Static].
func (w *originalWriter) waysToRepeat(value staticValue, found texts) (shown, unshown golowered.Making) {
	if doubt := w.doubtOf(value); doubt != "" && !value.Sensitive {
		return golowered.Making{WhyNot: doubt}, w.repeated(value, found)
	}
	return w.repeated(value, found), golowered.Making{}
}

// repeated returns the function that makes a static value again. found has the texts of the recorded value.
func (w *originalWriter) repeated(value staticValue, found texts) golowered.Making {
	if value.Sensitive {
		return golowered.Making{WhyNot: "it is sensitive"}
	}
	constructor, run := w.constructorOf(value.Static), w.runFor(value)
	args := value.Args
	if len(run) == 0 {
		// None of the user's code sees the data, so nothing comes of a text but itself.
		args = []goinput.Data{found.blankUnread(args[0])}
	}
	if place := found.unreadIn(args); place != "" {
		const format = "that would put the value of %s, which %s never reads, into the generated file"
		return golowered.Making{WhyNot: code(format, place, w.Wanted.Entry)}
	}
	if constructor == nil {
		t := w.writtenParameter(w.Entry.Object(), value.position)
		return w.making(value, madeOnce, w.decoding(madeValue, t, args[0]))
	}
	making := w.making(value, madeOnce, w.calling(constructor, args))
	making.HoldsArguments = slices.ContainsFunc(args, isMoreThanNumber)
	return making
}

// doubtOf says why a static value is not shown to be made alike in every process, or is empty if it is.
func (w *originalWriter) doubtOf(value staticValue) (clause string) {
	for _, function := range w.runFor(value) {
		if doubt := w.whyNotRepeatable(function); doubt != nil {
			at := w.Fset.PositionFor(doubt.Pos, false)
			return code("%s %s (%s:%d)", function.Name(), doubt.Reason, at.Filename, at.Line)
		}
	}
	return ""
}

// whyNotRepeatable says why a function that makes a static value cannot be called again in the user's
// program. It is nil if the function gives the same value in every process.
func (w *originalWriter) whyNotRepeatable(function *types.Func) *constancy.Doubt {
	if _, isKnown := w.doubts[function]; !isKnown {
		w.doubts[function] = w.Constancy.FollowConstructor(w.Entry.Prog.FuncValue(function), w.IsFrozen).NotRepeatable
	}
	return w.doubts[function]
}

// isMoreThanNumber reports whether an argument is anything but one number, bool or null.
func isMoreThanNumber(arg goinput.Data) bool {
	var number *float64
	var truth bool
	return arg.Raw || json.Unmarshal(arg.Bytes, &number) != nil && json.Unmarshal(arg.Bytes, &truth) != nil
}

// constructorOf returns the function that a gocall names, or nil.
func (j *job) constructorOf(static goinput.Static) *types.Func {
	constructor, _ := j.Target().Types.Scope().Lookup(static.Call).(*types.Func)
	return constructor
}

// runFor returns the functions outside the standard library that are called to make a static value.
func (w *originalWriter) runFor(value staticValue) []*types.Func {
	if constructor := w.constructorOf(value.Static); constructor != nil {
		return append(w.decodersOf(constructor.Signature().Params()), constructor)
	}
	return w.decodersOf(value.recorded.Type)
}

// calling returns statements that make the value by a gocall.
func (w *originalWriter) calling(constructor *types.Func, args []goinput.Data) string {
	signature, last := constructor.Signature(), constructor.Signature().Params().Len()-1
	var statements strings.Builder
	var names []string
	for i, data := range args {
		t := w.writtenParameter(constructor, min(i, last))
		if signature.Variadic() && i >= last {
			t = strings.TrimPrefix(t, "[]")
		}
		names = append(names, template("$local_argument%d", i))
		statements.WriteString(code("var %s %s\n%s", names[i], t, w.decoding(names[i], t, data)))
	}
	call := code("%s(%s)", w.Object(constructor), strings.Join(names, ", "))
	if signature.Results().Len() == 1 {
		return statements.String() + code("%s = %s\n", madeValue, call)
	}
	statements.WriteString(template("%s, $local_err := %s\n", madeValue, call))
	return statements.String() + template("if $local_err != nil {\npanic($local_err)\n}\n")
}

// decoding returns a statement that sets a variable of a type to some data.
func (w *originalWriter) decoding(variable, t string, data goinput.Data) string {
	if data.Raw {
		return code("%s = (%s)(%+q)\n", variable, t, data.Bytes)
	}
	return template("if $local_err := %s.Unmarshal([]byte(%+q), &%s); $local_err != nil {\npanic($local_err)\n}\n",
		w.Import("encoding/json"), data.Bytes, variable)
}

// decodersOf returns the methods outside the standard library that decoding a type from JSON may call.
func (j *job) decodersOf(t types.Type) []*types.Func {
	var methods []*types.Func
	seen := map[types.Type]bool{}
	var visit func(t types.Type)
	visit = func(t types.Type) {
		t = types.Unalias(t)
		if seen[t] || types.IsInterface(t) {
			return
		}
		seen[t] = true
		for _, name := range []string{"UnmarshalJSON", "UnmarshalText"} {
			found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
			method, ok := found.(*types.Func)
			if ok && !j.Standard[method.Pkg()] && !types.IsInterface(method.Signature().Recv().Type()) {
				methods = append(methods, method.Origin())
			}
		}
		if _, isFunction := t.Underlying().(*types.Signature); !isFunction {
			for _, part := range componentsOf(t) {
				visit(part)
			}
		}
	}
	visit(t)
	return slices.Compact(methods)
}
