package golower

import (
	"go/types"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/original"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file writes the function that the user calls. It runs the residual, and if that
// bails it calls the original instead. The host admits a residual only if no Bail can follow
// a write that the caller sees, so the original starts from what it would have found.
//
// In the templates below, a $ stands for the placeholder that the printer renames.

func template(format string, args ...any) string { return spell.Template(format, args...) }

// addGlue gives each instance its glue.
func (l *lowering) addGlue(lowered *golowered.Specialization) error {
	for _, instance := range l.wanted.Instances {
		for _, static := range instance.Statics {
			if static.Call != "" && l.ssa.Package(l.Target().Types).Func(static.Call) == nil {
				return l.refuse(l.entry.Pos(), "there is no function %s to make %s", static.Call, static.Parameter)
			}
		}
	}
	shared := l.sharedGlue()
	first := []byte(l.glue.Header() + shared)
	lowered.TestsOverlap = len(l.overlapTests()) > 0
	for i, ways := range l.originals() {
		second, _ := ways.Compose(nil)
		lowered.Instances[i].Glue, lowered.Instances[i].Original = gofile.JoinGlue(first, second), ways.Original
	}
	return nil
}

// originals returns, for each instance, the ways to call the original.
func (j *job) originals() []original.Instance {
	return original.Write(original.Input{
		Program: j.Program, Standard: j.standard, Constancy: j.constancy,
		Wanted: j.wanted, Entry: j.entry, Heaps: j.heaps,
		StaticPosition: j.staticPosition, ArgumentName: j.argumentName, IsFrozen: j.isFrozen, LiteralAt: j.literalAt,
	})
}

// parameters lists those of the entry. A method's receiver is the first.
func (j *job) parameters() []*types.Var { return goinput.ParametersOf(j.entry.Object().(*types.Func)) }

// signature returns the generated function's parameters and results, and the arguments
// with which it passes on its own.
func (l *lowering) signature() (signature, arguments string) {
	var params, names, results []string
	for i, param := range l.parameters() {
		if l.staticPosition(param) >= 0 {
			continue
		}
		name, spelled := l.argumentName(i), l.glue.Type(param.Type())
		if l.isVariadic(i) {
			params, names = append(params, name+" ..."+strings.TrimPrefix(spelled, "[]")), append(names, name+"...")
		} else {
			params, names = append(params, name+" "+spelled), append(names, name)
		}
	}
	for result := range l.entry.Signature.Results().Variables() {
		results = append(results, l.glue.Type(result.Type()))
	}
	return code("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", ")), strings.Join(names, ", ")
}

func (j *job) isVariadic(position int) bool {
	return j.entry.Signature.Variadic() && position == len(j.parameters())-1
}

// returning makes a statement that returns what a call gives.
func (j *job) returning(call string) string {
	if j.entry.Signature.Results().Len() == 0 {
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
		text.WriteString(template(overlapFunction, l.glue.Import("unsafe")))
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
