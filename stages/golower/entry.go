package golower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file writes Core's entry, function 0. It takes the static columns and the dynamic
// arguments, calls the Go entry, and gives its results in the form that the glue wants.

// staticPosition returns which of an instance's statics a parameter is, or -1.
func (j *job) staticPosition(param *types.Var) int {
	isIt := func(static goinput.Static) bool { return static.Parameter == param.Name() }
	return slices.IndexFunc(j.wanted.Instances[0].Statics, isIt)
}

// signatureVariables lists the parameters and results of the generated function.
func (j *job) signatureVariables() []*types.Var {
	isStatic := func(param *types.Var) bool { return j.staticPosition(param) >= 0 }
	dynamic := slices.DeleteFunc(j.parameters(), isStatic)
	return slices.AppendSeq(dynamic, j.entry.Signature.Results().Variables())
}

// argumentName returns what the generated function calls a parameter of the entry: the
// user's name, unless that is missing or would hide something.
func (j *job) argumentName(position int) string {
	params := j.parameters()
	isFree := func(name string) bool {
		hides := name == j.wanted.Entry || types.Universe.Lookup(name) != nil
		return name != "" && name != "_" && !hides && !strings.HasPrefix(name, gofile.Placeholder)
	}
	if name := params[position].Name(); isFree(name) {
		return name
	}
	name := code("argument%d", position)
	for !isFree(name) || slices.ContainsFunc(params, func(param *types.Var) bool { return param.Name() == name }) {
		name += "_"
	}
	return name
}

func (l *lowering) lowerEntry() {
	if l.routines[nil] == nil {
		l.routines[nil] = newRoutine(nil)
	}
	f := l.draft.newFunction(l.routines[nil])
	b := &builder{
		lowering: l, routine: f.routine, pos: l.entry.Pos(),
		path:   path{block: &f.Body, memory: memory{}},
		values: map[ssa.Value]value{},
	}
	b.columns = b.addParams(f, columnsType)[0]

	params := l.parameters()
	args := make([]value, len(params))
	for i, param := range params {
		if l.staticPosition(param) < 0 {
			in := b.intakeOf(l.argumentName(i), param.Type(), origin(i))
			operands := b.addParams(f, in.types...)
			args[i] = in.build(&operands)
			l.draft.arguments = append(l.draft.arguments, in.expressions...)
			if len(args[i].variants) == 1 && isView(args[i]) {
				l.draft.views = append(l.draft.views, origin(i))
			}
		}
	}
	results := slices.Collect(l.entry.Signature.Results().Variables())
	var carriers []*core.Type
	for _, result := range results {
		carriers = append(carriers, b.carrierOf(result.Type()))
	}
	f.Result = bundleType(carriers)

	b.attempt(func() {
		for i, param := range params {
			if position := l.staticPosition(param); position >= 0 {
				find := func(heap *goinput.Heap) (goinput.Value, bool) {
					return heap.Parameter(position, param.Type()), true
				}
				args[i] = b.load(b.root(param, find), param.Type())
			}
		}
		outcome := b.callRoutine(l.entry, args)
		var given []core.Operand
		copied := siteSet{}
		for i, result := range results {
			if result.Pos() != token.NoPos {
				b.pos = result.Pos()
			}
			given = append(given, b.toHost(outcome.parts[i], result.Type(), copied))
		}
		b.close(core.Exit{Kind: core.Return, Args: []core.Operand{b.bundle(given)}})
	})
}

func isView(one value) bool {
	_, ok := one.kind().(viewKind)
	return ok
}
