package golower

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file finds which entries of a static map the original can read, where it only looks up keys that are known.

// knownKeys are all that a type of map is looked up by: constants, and static parameters of the entry.
type knownKeys struct {
	constants  map[string]bool
	parameters []*types.Var
}

func (r *readable) noteSite(instruction ssa.Instruction) {
	if call, ok := instruction.(ssa.CallInstruction); ok {
		if callee, ok := call.Common().Value.(*ssa.Function); ok {
			r.sites[callee] = append(r.sites[callee], call)
		}
	}
}

func (r *readable) noteLookup(instruction ssa.Instruction) {
	lookup, ok := instruction.(*ssa.Lookup)
	if !ok {
		return
	}
	table := r.key(lookup.X.Type())
	if r.keys[table] == nil {
		r.keys[table] = &knownKeys{constants: map[string]bool{}}
	}
	isPlain := is(lookup.Index.Type(), types.IsString|types.IsInteger)
	if !isPlain || !r.addKeys(r.keys[table], lookup.Index, lookup.Parent(), map[ssa.Value]bool{}) {
		r.allEntries[table] = true
	}
}

// addKeys adds all that a value of a function can be, and reports whether that is known.
func (r *readable) addKeys(keys *knownKeys, v ssa.Value, function *ssa.Function, seen map[ssa.Value]bool) bool {
	if seen[v] {
		return true
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.Const:
		keys.constants[v.Value.ExactString()] = true
		return !r.hasVaryingConstants(function)
	case *ssa.Phi:
		isUnknown := func(edge ssa.Value) bool { return !r.addKeys(keys, edge, function, seen) }
		return !slices.ContainsFunc(v.Edges, isUnknown)
	case *ssa.ChangeType:
		return r.addKeys(keys, v.X, function, seen)
	case *ssa.Parameter:
		if function == r.entry {
			param := v.Object().(*types.Var)
			if r.staticPosition(param) < 0 {
				return false
			}
			keys.parameters = append(keys.parameters, param)
		}
		isUnknown := func(call ssa.CallInstruction) bool {
			return !r.addKeys(keys, call.Common().Args[slices.Index(function.Params, v)], call.Parent(), seen)
		}
		return !r.isIndirect[function] && !slices.ContainsFunc(r.sites[function], isUnknown)
	}
	return false
}

// readsEntries returns a test for the keys of the entries that can be read, of a type of map.
func (r *readable) readsEntries(table types.Type, heap *goinput.Heap) func(key goinput.Value) bool {
	keys, all := r.keys[r.key(table)], r.escapes[r.key(table)] || r.allEntries[r.key(table)]
	if all || keys == nil {
		return func(goinput.Value) bool { return all }
	}
	return func(key goinput.Value) bool {
		text := asConstant(key)
		return keys.constants[text] || slices.ContainsFunc(keys.parameters, func(param *types.Var) bool {
			return asConstant(heap.Parameter(r.staticPosition(param), param.Type())) == text
		})
	}
}

// asConstant returns a string or an integer as go/constant writes it.
func asConstant(v goinput.Value) string {
	switch {
	case is(v.Type, types.IsString):
		return constant.MakeString(v.Text()).ExactString()
	case is(v.Type, types.IsUnsigned):
		return constant.MakeUint64(uint64(v.Int())).ExactString()
	}
	return constant.MakeInt64(v.Int()).ExactString()
}
