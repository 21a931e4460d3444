package scan

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/host/internal/scan/steering"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
)

// This file suggests what only the user can promise: that a variable, or an argument, never changes.

func (f *findings) suggestions() []Suggestion {
	all, taken := []Suggestion{}, f.file.titles()
	for _, e := range f.candidates {
		if e.Status == Specializes && !e.Declared {
			e.freeName(taken)
		}
	}
	for _, e := range f.candidates {
		all = append(all, e.suggestFrozen(taken)...)
	}
	return append(all, f.suggestStatic(taken)...)
}

func (e *entry) suggestFrozen(taken map[string]bool) []Suggestion {
	var names, doubts []string
	for _, variable := range e.freezable {
		short := strings.TrimPrefix(variable.Name, e.Package+".")
		names = append(names, variable.Name)
		doubts = append(doubts, fmt.Sprintf("%s is not shown constant, because %s", short, variable.Reason))
	}
	if names == nil {
		return nil
	}
	s := Suggestion{Kind: "frozen", Package: e.Package, Entry: e.Entry, Place: e.Place, Names: names}
	s.Why = strings.Join(doubts, "; ")
	s.Promise = "If it always stays as its package's initialization leaves it, "
	if e.Declared || e.Status == Specializes {
		s.Promise, s.HCL = s.Promise+"add to the function's block", frozenLine(names)
	} else {
		s.Promise, s.HCL = s.Promise+"declare", e.replaceBlock(e.freeName(taken), names)
	}
	return []Suggestion{s}
}

const (
	// leastForParameter is the fewest branches that make a parameter look like a program, and not like an input.
	leastForParameter = 4
	// leastShareForParameter is higher than [leastShare], since the user has to change the callers.
	leastShareForParameter = 0.05
	mostParameters         = 3
)

// suggestStatic names the outermost functions that interpret one parameter, and run it on another.
func (f *findings) suggestStatic(taken map[string]bool) (suggestions []Suggestion) {
	// above has the readings that make their callees static too, if they are specialized.
	var above, chosen []steering.Reading
	for _, e := range f.candidates {
		above = append(above, e.constants...)
	}
	for _, reading := range f.staticLooking() {
		isAbove := func(other steering.Reading) bool { return reaches(other.Step, reading.Function) }
		if !slices.ContainsFunc(above, isAbove) {
			isBeneath := func(other steering.Reading) bool { return reaches(reading.Step, other.Function) }
			above, chosen = append(above, reading), append(slices.DeleteFunc(chosen, isBeneath), reading)
		}
	}
	for _, reading := range chosen {
		if e := f.entryOf[reading.Function]; !e.Declared && len(suggestions) < mostParameters {
			suggestions = append(suggestions, f.staticSuggestion(e, reading, taken))
		}
	}
	return suggestions
}

// staticLooking has at most one parameter of each entry, those that decide most first.
func (f *findings) staticLooking() (readings []steering.Reading) {
	for _, e := range f.entries {
		// By custom, a program comes before its input.
		first := slices.IndexFunc(e.parameters, f.looksStatic)
		if first >= 0 && f.onlyComputes(e) && (e.Share == nil || *e.Share >= leastShareForParameter) {
			readings = append(readings, e.parameters[first])
		}
	}
	slices.SortStableFunc(readings, func(a, b steering.Reading) int { return b.Weight() - a.Weight() })
	return readings
}

// onlyComputes reports whether an entry gives some result besides an error, and is not seen to write its parameters.
func (f *findings) onlyComputes(e *entry) bool {
	results := e.code.Signature.Results()
	isAssigned := func(parameter *ssa.Parameter) bool { return f.assigned[parameter] }
	writes := func(reading steering.Reading) bool { return reading.Writes }
	return results.Len() > 0 && results.At(0).Type().String() != "error" &&
		!slices.ContainsFunc(e.code.Params, isAssigned) && !slices.ContainsFunc(e.parameters, writes)
}

// reaches reports whether a function is beneath a step.
func reaches(step *steering.Step, function *ssa.Function) bool {
	return slices.ContainsFunc(step.Next, func(next *steering.Step) bool {
		return next.Function == function || reaches(next, function)
	})
}

// looksStatic also goes by the parameter's type and name, since loops branch on a function's input too.
func (f *findings) looksStatic(reading steering.Reading) bool {
	if reading.Weight() < leastForParameter || len(reading.Function.Params) < 2 {
		return false
	}
	t := reading.Root.Type()
	if types.Identical(t, types.Typ[types.String]) {
		return nameOfProgram().MatchString(reading.Root.Name())
	}
	// Two values of one type are compared or combined, and neither is run on the other.
	isLikeIt := func(other *ssa.Parameter) bool { return other != reading.Root && types.Identical(other.Type(), t) }
	if slices.ContainsFunc(reading.Function.Params, isLikeIt) {
		return false
	}
	list, isList := t.Underlying().(*types.Slice)
	if isList && namedType(t) == nil {
		t = list.Elem()
	}
	named := namedType(t)
	if _, isBasic := t.Underlying().(*types.Basic); isBasic || named == nil || named.Obj().Pkg() == nil {
		return false
	}
	// Of the standard library's types, a *regexp.Regexp is a program, and a time.Time or an io.Reader is not.
	_, isPointer := t.(*types.Pointer)
	return isList || isPointer || !f.survey.IsStandard(named.Obj().Pkg().Path())
}

var nameOfProgram = lazy.Pattern(`(?i)layout|pattern|format|expr|template|query|glob|selector`)

func (f *findings) staticSuggestion(e *entry, reading steering.Reading, taken map[string]bool) Suggestion {
	parameter := reading.Root.Name()
	typeName := types.TypeString(reading.Root.Type(), func(pkg *types.Package) string {
		if pkg == e.code.Pkg.Pkg {
			return ""
		}
		return pkg.Name()
	})
	maker := fmt.Sprintf("%s = gocall(\"load\") # write func load() %s", parameter, typeName)
	if name := f.makerOf(e, reading.Root.Type()); name != "" {
		maker = fmt.Sprintf("%s = gocall(%s)", parameter, quote(name))
	}
	file := e.Source + "/" + strings.ToLower(strings.ReplaceAll(e.Entry, ".", "_")) + "_gen.go"
	generated := e.code.Name() + "Static"
	lines := fmt.Sprintf("static = {\n%s\n}\n\ngo {\nfile = %s\nfunc = %s\n}\n",
		maker, quote(strings.TrimPrefix(file, "./")), quote(generated))
	why := fmt.Sprintf("%s decides %d branches in its loops, and is not written", parameter, reading.Weight())
	if e.Share != nil {
		why += fmt.Sprintf("; the function takes %s of the profile", percent(*e.Share))
	}
	return Suggestion{
		Kind: "static", Package: e.Package, Entry: e.Entry, Place: e.Place, Names: []string{parameter}, Why: why,
		Promise: fmt.Sprintf("If it is known when you build, declare this, run `nauxflow generate %s`, and call %s",
			File, generated),
		HCL: e.block(e.freeName(taken), lines),
	}
}

// makerOf names a function of the entry's package that takes nothing and returns a type, or gives "".
func (f *findings) makerOf(e *entry, t types.Type) string {
	for _, other := range f.entries {
		results := other.code.Signature.Results()
		if other.pkg != e.pkg || len(other.code.Params) > 0 || results.Len() == 0 {
			continue
		}
		endsWell := results.Len() == 1 || results.Len() == 2 && results.At(1).Type().String() == "error"
		if endsWell && types.Identical(results.At(0).Type(), t) {
			return other.Entry
		}
	}
	return ""
}
