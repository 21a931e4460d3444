// Package complete finishes an instance's glue for one residual. The lowering cannot know which static values the
// residual will need as real ones, nor which hidden fields it will use. So it lists the routes to them all, and the
// guards for them all, and this adds those that are needed.
//
// It is trusted. It is right because it looks at every operation of the residual, reachable or not, and takes an
// operand that is not a literal to have any value. A route that it missed would be a function that is not declared.
package complete

import (
	"bytes"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/route"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// Needs are what one residual needs beside the glue that the lowering wrote.
type Needs struct {
	// Foreigns has the numbers of the glue functions that it names.
	Foreigns map[int64]bool
	// KeepsEntry says that it falls back before any branch. The glue is then only the original.
	KeepsEntry bool

	guard    golowered.Guard
	instance *golowered.Instance
	routes   route.Written
	tests    []string
}

// Glue returns the whole glue for a residual, with the original that is right in the build that was loaded.
func Glue(lowered *golowered.Specialization, instance *golowered.Instance, residual *core.Program) ([]byte, error) {
	needs, err := NeedsOf(lowered, instance, residual)
	if err != nil {
		return nil, err
	}
	glue, whyNot := needs.Glue(nil)
	if glue == nil {
		return nil, errors.New(whyNot)
	}
	return glue, nil
}

// NeedsOf reads off a residual what it needs. It fails if that is a static value to which there is no route.
func NeedsOf(lowered *golowered.Specialization, instance *golowered.Instance, residual *core.Program) (*Needs, error) {
	n := &Needs{Foreigns: map[int64]bool{}, guard: lowered.Guard, instance: instance}
	if exit := residual.Function(residual.Entry).Body.Exit; exit.Kind == core.Raise && exit.Fault == core.Bail {
		original, _ := instance.Original.Compose(nil)
		n.KeepsEntry = len(original) > 0
		if n.KeepsEntry {
			return n, nil
		}
	}
	var err error
	values, fixed := n.read(residual)
	if n.routes, err = route.Write(instance.Routes, values, fixed); err != nil {
		return nil, err
	}
	isNamed := func(foreign int64) bool { return n.Foreigns[foreign] }
	for _, cast := range n.guard.Casts {
		if cast.InEntry || slices.ContainsFunc(cast.Foreigns, isNamed) {
			n.tests = append(n.tests, cast.Tests...)
		}
	}
	if n.routes.InLibrary {
		n.tests = append(n.tests, n.guard.SameRelease)
	}
	slices.Sort(n.tests)
	n.tests = slices.Compact(n.tests)
	return n, nil
}

// read notes the glue functions of a residual, and returns the static values that it makes.
func (n *Needs) read(residual *core.Program) (values []route.Need, fixed []route.Fixed) {
	formOf := map[int64]int{}
	for number, form := range n.instance.Routes.Forms {
		for _, foreign := range form.Foreigns {
			formOf[foreign] = number
		}
	}
	byName := map[string]*route.Fixed{}
	for _, function := range residual.Functions {
		fixedIn := map[core.Operand]*route.Fixed{}
		for let := range letsWithGlue(function) {
			foreign, operands := let.Value.Args[0].Value().I64(), let.Value.Args[1:]
			n.Foreigns[foreign] = true
			for _, operand := range operands {
				if compared := fixedIn[operand]; compared != nil && let.Value.Operation == core.OpSame {
					compared.IsCompared = true
				}
			}
			form, isStatic := formOf[foreign]
			if !isStatic {
				continue
			}
			values = append(values, n.valuesOf(form, operands)...)
			if literals, ok := literalsOf(operands); ok {
				name := gofile.FixedName(foreign, literals)
				if byName[name] == nil {
					byName[name] = &route.Fixed{Need: values[len(values)-1], Foreign: foreign, Operands: literals}
				}
				fixedIn[core.Read(let.Local)] = byName[name]
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		fixed = append(fixed, *byName[name])
	}
	return values, fixed
}

// letsWithGlue yields the Lets of a function that name a function of the glue, each before any that uses it.
func letsWithGlue(function *core.Function) iter.Seq[*core.Let] {
	return func(yield func(*core.Let) bool) {
		for block := range function.Body.Blocks() {
			for i := range block.Lets {
				value := &block.Lets[i].Value
				if value.Kind == core.Operate && value.Operation.NamesGlue() && !yield(&block.Lets[i]) {
					return
				}
			}
		}
	}
}

func literalsOf(operands []core.Operand) (literals []int64, ok bool) {
	for _, operand := range operands {
		literals = append(literals, operand.Value().I64())
	}
	return literals, !slices.ContainsFunc(operands, core.Operand.IsLocal)
}

// valuesOf returns what a static wrap may stand for. Its operands are as [route.Body] says.
func (n *Needs) valuesOf(number int, operands []core.Operand) []route.Need {
	form, site := n.instance.Routes.Forms[number], operands[0]
	if !site.IsLocal() {
		rows := rowsOf(operands[2], operands[3], operands[4], form.IsSlice)
		return []route.Need{{Form: number, Column: -1 - site.Value().I64(), Rows: rows}}
	}
	values := []route.Need{{Form: number}} // so that the form is declared in any case
	for column, listed := range form.Columns {
		if len(listed.Segments) > 0 {
			values = append(values, route.Need{Form: number, Column: column, Rows: route.AllRows})
		}
	}
	return values
}

// rowsOf returns the rows that a static reference may start at. A slice has its capacity as the index.
func rowsOf(first, count, index core.Operand, isSlice bool) route.Rows {
	row := first.Value().I64()
	switch {
	case isSlice && !index.IsLocal() && index.Value().I64() == 0:
		return route.Rows{}
	case first.IsLocal():
		return route.AllRows
	case isSlice:
		return route.Rows{First: row, End: row + 1}
	case !index.IsLocal():
		row += index.Value().I64()
		return route.Rows{First: row, End: row + 1}
	case !count.IsLocal():
		return route.Rows{First: row, End: row + count.Value().I64()}
	}
	return route.AllRows
}

// MakesStatics reports whether the generated file makes the static values even if the residual never bails.
func (n *Needs) MakesStatics() bool { return len(n.routes.Parameters) > 0 || len(n.tests) > 0 }

// MustRepeat adds, to some parameters for which a copy will not do, those for which the routes say so.
func (n *Needs) MustRepeat(others map[string]string) map[string]string {
	all := map[string]string{}
	for parameter, reason := range n.routes.Parameters {
		if reason != "" {
			all[parameter] = reason
		}
	}
	maps.Copy(all, others)
	return all
}

// Glue returns the whole glue. mustRepeat is as for [golowered.Original.Compose]. If there can be no original, whyNot
// says why; and if the routes start from its static values, there is then no glue either.
func (n *Needs) Glue(mustRepeat map[string]string) (glue []byte, whyNot string) {
	original, whyNot := n.instance.Original.Compose(n.MustRepeat(mustRepeat))
	if n.KeepsEntry {
		if whyNot != "" {
			return nil, whyNot
		}
		return gofile.JoinGlue(nil, original), ""
	}
	first, _ := gofile.SplitGlue(n.instance.Glue)
	first = slices.Concat(n.guarded(first, len(original) > 0), []byte(n.routes.Declarations))
	if len(n.routes.Parameters) > 0 {
		if whyNot != "" {
			return nil, whyNot
		}
		first = gofile.MergeGlue(first, original)
	}
	return gofile.JoinGlue(first, original), whyNot
}

// The variable is false until it is initialized. A call before that goes to the original, or makes the tests itself.
const (
	guardDeclarations = "var $fits = $testFit()\n\nfunc $testFit() bool {\nreturn %s\n}\n\n"
	guardWithOriginal = "if !$fits {\n%s\n}\n"
	guardAlone        = `if !$fits && !$testFit() {
	panic("this function was generated for another version of Go or of a package; run nauxflow generate again")
}
`
)

// guarded returns the glue's first file with the guard in it, and after that what the routes do first.
func (n *Needs) guarded(first []byte, hasOriginal bool) []byte {
	var statement, declarations string
	if len(n.tests) > 0 {
		statement = spell.Template(guardAlone)
		declarations = spell.Template(guardDeclarations, strings.Join(n.tests, " &&\n"))
		if hasOriginal {
			statement = spell.Template(guardWithOriginal, n.guard.CallOriginal)
		}
	}
	if slices.ContainsFunc(n.guard.Defers, func(foreign int64) bool { return n.Foreigns[foreign] }) {
		statement += n.guard.StartDefers
	}
	first = bytes.Replace(first, []byte(golowered.GuardMark), []byte(statement+n.routes.First), 1)
	return append(first, declarations...)
}
