package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/guard"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file writes the function that the user calls. It runs the residual, and if that
// bails it calls the original instead. The host admits a residual only if no Bail can follow
// an effect, so the original starts from what it would have found.
//
// In the templates below, a $ stands for the placeholder that the printer renames.

func template(format string, args ...any) string { return spell.Template(format, args...) }

// addGlue gives each instance its glue. It comes last, when the glue has all its functions.
func (l *lowering) addGlue(lowered *golowered.Specialization) error {
	for _, instance := range l.wanted.Instances {
		for _, static := range instance.Statics {
			if static.Call != "" && l.SSA.Package(l.Target().Types).Func(static.Call) == nil {
				return l.refuse(l.entry.Pos(), "there is no function %s to make %s", static.Call, static.Parameter)
			}
		}
	}
	l.addRoutes(lowered)
	lowered.MayWrite = l.writes.first != nil
	wrapper, callOriginal := l.wrapper()
	guards := l.guards()
	lowered.Guard = golowered.Guard{
		Casts: l.glue.Casts(guards, wrapper), SameRelease: guards.SameRelease(), CallOriginal: callOriginal,
	}
	if l.hasDefers {
		functions, start := l.glue.Deferring()
		lowered.Guard.Defers, lowered.Guard.StartDefers = l.glue.FunctionsWith(takeMark), start
		wrapper += functions
	}
	declarations := wrapper + l.glue.Declarations() + guards.Declarations()
	first := []byte(l.glue.Header() + declarations)
	for i, heap := range l.heaps {
		ways := l.originalOf(heap).Original
		second, _ := ways.Compose(nil)
		lowered.Instances[i].Glue, lowered.Instances[i].Original = gofile.JoinGlue(first, second), ways
	}
	return nil
}

func (l *lowering) guards() guard.Writer {
	return guard.Writer{Names: l.glue.Namer, Sizes: l.Sizes, Standard: l.Standard, GoVersion: l.GoVersion}
}

// parameters lists those of the entry. A method's receiver is the first.
func (j *job) parameters() []*types.Var { return goinput.ParametersOf(j.entry.Object().(*types.Func)) }

// wrapper returns the generated function, and the statements with which it calls the original.
func (l *lowering) wrapper() (function, callOriginal string) {
	var params, passed, spelledResults []string
	for i, param := range l.parameters() {
		if l.staticPosition(param) >= 0 {
			continue
		}
		name, spelled, dots := l.argumentName(i), l.glue.Type(param.Type()), ""
		if l.entry.Signature.Variadic() && i == len(l.parameters())-1 {
			spelled, dots = l.glue.Type(gotype.ElementOf(param.Type())), "..."
		}
		params, passed = append(params, name+" "+dots+spelled), append(passed, name+dots)
	}
	results := gotype.TypesIn(l.entry.Signature.Results())
	for i, t := range results {
		spelledResults = append(spelledResults, l.resultName(i)+" "+l.glue.Type(t))
	}

	p := &glue.Packer{File: l.glue, Prefix: template("$value")}
	for i := range l.glue.CoreTypes(results...) {
		p.Leaves = append(p.Leaves, template("$result%d", i))
	}
	received := commas(append(p.Leaves, template("$failed")))
	returned := "return " + commas(p.PackAll(results))
	callOriginal = template("return $original(%s)", commas(passed))
	if len(results) == 0 {
		returned, callOriginal = "", template("$original(%s)\nreturn", commas(passed))
	}
	first := golowered.GuardMark
	if l.hasDefers {
		first = template("var $deferred %s\n", l.glue.Name(glue.DeferredCalls)) + first
	}
	const form = "func $entry(%s) (%s) {\n%s%s := $run(%s)\nif $failed {\n%s\n}\n%s%s\n}\n\n"
	return template(form, commas(params), commas(spelledResults), first,
		received, commas(l.entryArguments()), callOriginal, &p.Statements, returned), callOriginal
}
