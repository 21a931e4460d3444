package r1

import (
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/graph"
)

// This file decides which parameters the variants of a recursive function keep
// known. Within a cycle of the call graph, those are:
//
//   - the invariant ones, where every call in the cycle passes a literal, an
//     invariant parameter or a projection of one;
//   - the ones marked static, and those that flow into one;
//   - the ones that the cycle computes from kept parameters alone, and never from
//     themselves, such as an opcode read at a static position.
//
// The first and third kinds take finitely many values if the second does.

// A flow is a local of a function in a cycle, as a node of the cycle's data flow.
type flow struct {
	// sources are the locals that this one is computed from. A parameter's are the
	// arguments that the cycle passes for it.
	sources, users []*flow
	// copies says that it only copies or projects its sources.
	copies bool
	// param is set for a parameter, with the call that passes each source.
	param *parameter
	calls []site

	varies, feedsMark, settled bool
	// waiting counts the sources that are not settled.
	waiting int
}

func (f *flow) from(source *flow) {
	f.sources, source.users = append(f.sources, source), append(source.users, f)
	f.waiting++
}

// spread visits each of seeds and all that next leads to. enter says whether a flow
// is new, and worth going on from.
func spread(seeds []*flow, enter func(*flow) bool, next func(*flow) []*flow) {
	for work := seeds; len(work) > 0; {
		f := work[len(work)-1]
		if work = work[:len(work)-1]; enter(f) {
			work = append(work, next(f)...)
		}
	}
}

func once(flag *bool) bool {
	first := !*flag
	*flag = true
	return first
}

// decideKept sets parameter.widenedBy for each parameter that is not kept.
func decideKept(functions []function) {
	all, params := traceFlows(functions)
	users := func(f *flow) []*flow { return f.users }
	where := func(is func(*flow) bool) (found []*flow) {
		for _, f := range all {
			if is(f) {
				found = append(found, f)
			}
		}
		return found
	}

	spread(where(func(f *flow) bool { return !f.copies }), func(f *flow) bool { return once(&f.varies) }, users)
	spread(where(func(f *flow) bool { return f.param != nil && f.param.marked }),
		func(f *flow) bool { return once(&f.feedsMark) }, func(f *flow) []*flow { return f.sources })
	spread(where(func(f *flow) bool { return f.waiting == 0 || !f.varies || f.feedsMark }),
		func(f *flow) bool { return once(&f.settled) },
		func(f *flow) (ready []*flow) {
			for _, user := range f.users {
				if user.waiting--; user.waiting == 0 {
					ready = append(ready, user)
				}
			}
			return ready
		})

	for _, f := range params {
		if f.settled {
			continue
		}
		// Blame a call that computes the argument, if there is one.
		blamed := 0
		for i, source := range f.sources {
			if !source.settled && (f.sources[blamed].settled || f.sources[blamed].copies && !source.copies) {
				blamed = i
			}
		}
		f.param.widenedBy = &f.calls[blamed]
	}
}

// traceFlows builds the data flow of every cycle. It returns all its nodes, and
// those that are parameters.
func traceFlows(functions []function) (all, params []*flow) {
	cycle := cycles(functions)
	first := make([]int, len(functions))
	for i := range functions {
		first[i] = len(params)
		for j := range functions[i].params {
			params = append(params, &flow{copies: true, param: &functions[i].params[j]})
		}
	}
	all = append(all, params...)
	for i := range functions {
		f := &functions[i]
		slots := make([]*flow, f.Slots)
		copy(slots, params[first[i]:first[i]+len(f.params)])
		define := func(copies bool, args []core.Operand) *flow {
			defined := &flow{copies: copies}
			for _, arg := range args {
				if arg.IsLocal() {
					defined.from(slots[arg.Local()])
				}
			}
			all = append(all, defined)
			return defined
		}
		pass := func(callee core.FunctionID, args []core.Operand, node int) {
			for j, arg := range args {
				if param := params[first[callee]+j]; arg.IsLocal() && cycle[callee] == cycle[i] {
					param.from(slots[arg.Local()])
					param.calls = append(param.calls, site{f, node})
				}
			}
		}
		var trace func(b *core.Block)
		trace = func(b *core.Block) {
			node := f.firstNode[b]
			for j := range b.Lets {
				r := &b.Lets[j].Value
				if r.Kind == core.Call {
					pass(r.Callee, r.Args, node+1)
				}
				slots[b.Lets[j].Local] = define(r.Kind == core.Use || r.Kind == core.Project || r.Kind == core.Constant, r.Args)
				node += 2 + len(r.Args)
			}
			if b.Exit.Kind == core.TailCall {
				pass(b.Exit.Callee, b.Exit.Args, node)
			}
			for j := range b.Exit.Arms {
				for _, binding := range b.Exit.Arms[j].Bindings {
					slots[binding] = define(true, b.Exit.Args)
				}
				trace(&b.Exit.Arms[j].Body)
			}
		}
		trace(&f.Body)
	}
	return all, params
}

// cycles gives two functions the same number if each can lead to a call of the other.
func cycles(functions []function) []int {
	callees := make([][]int, len(functions))
	for i := range functions {
		for n := range functions[i].Nodes() {
			if callee, _, ok := n.Callee(); ok {
				callees[i] = append(callees[i], int(callee))
			}
		}
	}
	return graph.Components(callees)
}
