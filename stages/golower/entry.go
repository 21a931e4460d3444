package golower

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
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
	params, results := j.parameters(), j.entry.Signature.Results().Variables()
	if name := params[position].Name(); j.isFree(name) {
		return name
	}
	name := code("argument%d", position)
	isTaken := func(variable *types.Var) bool { return variable.Name() == name }
	for !j.isFree(name) || slices.ContainsFunc(slices.AppendSeq(params, results), isTaken) {
		name += "_"
	}
	return name
}

// resultName returns the user's name for a result, or _ if that would hide something. It is "" if there is none.
func (j *job) resultName(position int) string {
	name := j.entry.Signature.Results().At(position).Name()
	if name != "" && !j.isFree(name) {
		return "_"
	}
	return name
}

// isFree reports whether a name in the generated function's signature hides nothing that its body needs. The
// printer's own names start with nx, and have an underscore.
func (j *job) isFree(name string) bool {
	isPrinters := strings.HasPrefix(name, "nx") && strings.Contains(name, "_")
	hides := name == j.wanted.Entry || types.Universe.Lookup(name) != nil || isPrinters
	return name != "" && name != "_" && !hides && !strings.HasPrefix(name, gofile.Placeholder)
}

// viewOf returns the Core array in which a leaf of a dynamic argument is given, or nil if it is not a view.
func viewOf(leaf types.Type) *core.Type {
	if !gotype.IsA[*types.Slice](leaf) {
		return nil
	}
	return arrayOf(gotype.ElementOf(leaf))
}

func (l *lowering) lowerEntry() {
	var params []*core.Type
	for _, param := range l.parameters() {
		if l.staticPosition(param) < 0 {
			for _, leaf := range l.glue.LeavesOf(param.Type()) {
				params = append(params, cmp.Or(viewOf(leaf), l.glue.Carrier(leaf)))
			}
		}
	}
	f := l.newFunction(l.wanted.Entry, l.glue.CoreTypes(l.entry.Signature.Results()), direct)
	b, given := l.begin(f, origin{pos: l.entry.Pos()}, params)
	b.values = map[ssa.Value]value{}
	b.follow(func() value {
		b.offerEntry(f.ID)
		var args value
		for _, param := range l.parameters() {
			if l.staticPosition(param) >= 0 {
				args = append(args, b.load(b.root(param), param.Type())...)
				continue
			}
			for _, leaf := range l.glue.LeavesOf(param.Type()) {
				if viewOf(leaf) != nil {
					given[0] = b.newView(given[0], gotype.ElementOf(leaf))
				}
				if gotype.IsA[*types.Pointer](leaf) && !l.glue.CanName(leaf) {
					given[0] = b.recognize(given[0], leaf)
				}
				args, given = append(args, given[0]), given[1:]
			}
		}
		b.offerOriginal()
		return b.jump(b.startOf(l.entry), args)
	})
}

// offerEntry lets the specializer leave every call to the original, where that is faster. The original's static values
// go into the generated file, so none may be sensitive. The offer lists what it costs time to use, and the original
// does without: the stack of deferred calls.
func (b *builder) offerEntry(number core.FunctionID) {
	if !b.canKeep(b.entry) || b.writes.first != nil {
		return
	}
	for i, heap := range b.heaps {
		isSensitive := func(static goinput.Static) bool { return static.Sensitive }
		original, _ := b.originalOf(heap).Compose(nil)
		if len(original) == 0 || slices.ContainsFunc(b.wanted.Instances[i].Statics, isSensitive) {
			return
		}
	}
	offer := value{integer(int64(number)), truth(true)}
	if b.hasDefers {
		offer = append(offer, deferredCalls)
	}
	b.when(b.operateAs(core.Bool, core.OpKeep, offer...), func() value {
		return b.raise(core.Bail, b.numberOf(unprofitable))
	})
}

// recognize gives a pointer as it is. If it is the one that a folded variable holds, it is then known to be. A
// library's hidden pointer is often such a tag, which the code would otherwise test again and again.
func (b *builder) recognize(pointer operand, t types.Type) operand {
	h := helper{name: "recognize", typ: t, results: b.glue.CoreTypes(t), isDispatch: true}
	h.body = func(b *builder, args value) value {
		for _, variable := range b.usedVariables() {
			leaves := b.glue.LeavesOf(variable.Type())
			if len(leaves) == 1 && types.Identical(leaves[0], t) && b.isFolded(variable) && b.isRecorded(variable) {
				tag := b.load(b.root(variable), variable.Type())[0]
				b.giveIf(b.isTag(args[0], tag, t), tag)
			}
		}
		return args
	}
	return b.help(h, pointer)[0]
}

// isTag is `pointer == tag`, or false if the tag has no real form to compare with.
func (b *builder) isTag(pointer, tag operand, t types.Type) operand {
	return b.help(helper{name: "is tag", typ: t, results: givesBool, body: func(b *builder, args value) value {
		b.whenStatic(b.examine(args[1]), t, func(at cells) value {
			b.giveIf(b.not(b.less(b.fact(at.column, columns.PlaceSite), integer(0))), truth(false))
			return value{b.equal(args[:1], args[1:], t)}
		})
		return value{truth(false)}
	}}, pointer, tag)[0]
}

// entryArguments returns the Go for the dynamic arguments of Core's entry.
func (l *lowering) entryArguments() (arguments []string) {
	if l.hasDefers {
		arguments = append(arguments, template("$deferred"))
	}
	for i, param := range l.parameters() {
		if l.staticPosition(param) < 0 {
			arguments = append(arguments, l.glue.Unpack(l.argumentName(i), param.Type())...)
		}
	}
	return arguments
}
