package golower

import (
	"go/types"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/golowered"
)

// This file writes the function that the user calls. It runs the residual, and if that
// bails it calls the original instead. The host admits a residual only if no Bail can follow
// a write that the caller sees, so the original starts from what it would have found.
//
// In the templates below, a $ stands for the placeholder that the printer renames.

func template(format string, args ...any) string {
	return code(strings.ReplaceAll(format, "$", gofile.Placeholder), args...)
}

// addGlue gives each instance its glue.
func (l *lowering) addGlue(lowered *golowered.Specialization) error {
	shared := l.sharedGlue()
	for i := range lowered.Instances {
		original, err := l.callOfOriginal(&l.wanted.Instances[i])
		if err != nil {
			return err
		}
		lowered.Instances[i].Glue = []byte(l.glue.header() + shared + original)
	}
	return nil
}

// signature returns the generated function's parameters and results, and the arguments
// with which it passes on its own.
func (l *lowering) signature() (signature, arguments string) {
	var params, names, results []string
	original := l.entry.Signature
	for i := range original.Params().Len() {
		param := original.Params().At(i)
		if l.staticPosition(param) >= 0 {
			continue
		}
		name, spelled := l.argumentName(i), l.glue.spell(param.Type()).text
		if l.isVariadic(i) {
			params, names = append(params, name+" ..."+strings.TrimPrefix(spelled, "[]")), append(names, name+"...")
		} else {
			params, names = append(params, name+" "+spelled), append(names, name)
		}
	}
	for result := range original.Results().Variables() {
		results = append(results, l.glue.spell(result.Type()).text)
	}
	return code("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", ")), strings.Join(names, ", ")
}

func (l *lowering) isVariadic(position int) bool {
	return l.entry.Signature.Variadic() && position == l.entry.Signature.Params().Len()-1
}

// returning makes a statement that returns what a call gives.
func (l *lowering) returning(call string) string {
	if l.entry.Signature.Results().Len() == 0 {
		return call + "\nreturn"
	}
	return "return " + call
}

// sharedGlue returns the declarations that are the same for every instance.
func (l *lowering) sharedGlue() string {
	signature, arguments := l.signature()
	callOriginal := l.returning(template("$original(%s)", arguments))
	var received, converted []string
	for i := range l.entry.Signature.Results().Len() {
		name := template("$result%d", i)
		received = append(received, name)
		t := l.entry.Signature.Results().At(i).Type()
		converted = append(converted, conversion(l.glue.name(t), l.glue.carrierName(l.carrierOf(t)), name))
	}
	received = append(received, template("$failed"))

	var text strings.Builder
	text.WriteString(template("func $entry%s {\n", signature))
	tests := l.overlapTests()
	if len(tests) > 0 {
		text.WriteString(code("if %s {\n%s\n}\n", strings.Join(tests, " || "), callOriginal))
	}
	text.WriteString(template("%s := $run(%s)\n", strings.Join(received, ", "), strings.Join(l.draft.arguments, ", ")))
	text.WriteString(template("if $failed {\n%s\n}\n", callOriginal))
	if len(converted) > 0 {
		text.WriteString(code("return %s\n", strings.Join(converted, ", ")))
	}
	text.WriteString("}\n\n")
	if len(tests) > 0 {
		text.WriteString(template(overlapFunction, l.glue.imported("unsafe")))
	}
	return text.String() + l.glue.declarations()
}

// overlapFunction looks at all that is within the slices' capacities, which reslicing can reach.
const overlapFunction = `func $overlap[A, B interface{}](a []A, b []B) bool {
	if cap(a) == 0 || cap(b) == 0 {
		return false
	}
	a, b = a[:cap(a)], b[:cap(b)]
	return uintptr(%[1]s.Pointer(&a[0])) < uintptr(%[1]s.Pointer(&b[len(b)-1]))+%[1]s.Sizeof(b[0]) &&
		uintptr(%[1]s.Pointer(&b[0])) < uintptr(%[1]s.Pointer(&a[len(a)-1]))+%[1]s.Sizeof(a[0])
}

`

// overlapTests has a test for each slice that is written and each view that can share its memory.
func (l *lowering) overlapTests() []string {
	params := l.entry.Signature.Params()
	var tests []string
	for written := range params.Len() {
		if !l.written[origin(written)] {
			continue
		}
		for _, view := range l.draft.views {
			element := elementOf(params.At(int(view)).Type())
			isAlike := func(t types.Type) bool { return types.Identical(t.Underlying(), element) }
			if holds(elementOf(params.At(written).Type()), isAlike) {
				tests = append(tests, template("$overlap(%s, %s)", l.argumentName(written), l.argumentName(int(view))))
			}
		}
	}
	return tests
}

// callOfOriginal declares the function that calls the original with an instance's static
// values. It builds them once, when they are first needed.
func (l *lowering) callOfOriginal(instance *goinput.Instance) (string, error) {
	signature, arguments := l.signature()
	if l.wanted.StandAlone {
		return template("func $original%s {\npanic(\"unreachable\")\n}\n", signature), nil
	}
	var build strings.Builder
	var all []string
	for i := range l.entry.Signature.Params().Len() {
		param, name := l.entry.Signature.Params().At(i), l.argumentName(i)
		if position := l.staticPosition(param); position >= 0 {
			name = template("$static%d", position)
			statements, err := l.buildStatic(name, param, instance.Statics[position])
			if err != nil {
				return "", err
			}
			build.WriteString(statements)
		}
		if l.isVariadic(i) {
			name += "..."
		}
		all = append(all, name)
	}
	call := l.returning(code("%s(%s)", l.wanted.Entry, strings.Join(all, ", ")))
	if len(instance.Statics) == 0 {
		return template("func $original%s {\n%s\n}\n", signature, call), nil
	}
	return template("func $original%s {\n%s\n}\n\n", signature, l.returning(template("$bound()(%s)", arguments))) +
		template("var $bound = %s.OnceValue(func() func%s {\n%sreturn func%[2]s {\n%[4]s\n}\n})\n",
			l.glue.imported("sync"), signature, build.String(), call), nil
}

// buildStatic returns statements that declare a variable with a static parameter's value.
func (l *lowering) buildStatic(name string, param *types.Var, static goinput.Static) (string, error) {
	if static.Call == "" {
		return l.buildData(name, param, param.Type(), static.Args[0])
	}
	constructor, ok := l.Target().Types.Scope().Lookup(static.Call).(*types.Func)
	if !ok {
		return "", l.refuse(param.Pos(), "there is no function %s to make %s", static.Call, param.Name())
	}
	signature := constructor.Signature()
	var statements strings.Builder
	var args []string
	for i, data := range static.Args {
		last := signature.Params().Len() - 1
		t := signature.Params().At(min(i, last)).Type()
		if signature.Variadic() && i >= last {
			t = elementOf(t)
		}
		args = append(args, code("%s_%d", name, i))
		declaration, err := l.buildData(args[i], param, t, data)
		if err != nil {
			return "", err
		}
		statements.WriteString(declaration)
	}
	call := code("%s(%s)", static.Call, strings.Join(args, ", "))
	if signature.Results().Len() == 1 {
		return statements.String() + code("%s := %s\n", name, call), nil
	}
	return statements.String() + template("%s, $err := %s\nif $err != nil {\npanic($err)\n}\n", name, call), nil
}

func (l *lowering) buildData(name string, param *types.Var, t types.Type, data goinput.Data) (string, error) {
	spelled := l.glue.spell(t)
	switch {
	case !spelled.possible:
		return "", l.refuse(param.Pos(), "the generated file cannot name the type %s, which is needed to make %s",
			describe(t), param.Name())
	case data.Raw:
		return code("%s := (%s)(%q)\n", name, spelled.text, data.Bytes), nil
	}
	return template("var %s %s\nif $err := %s.Unmarshal([]byte(%q), &%[1]s); $err != nil {\npanic($err)\n}\n",
		name, spelled.text, l.glue.imported("encoding/json"), data.Bytes), nil
}
