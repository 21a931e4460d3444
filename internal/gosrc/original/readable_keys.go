package original

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file finds which elements of a static value the original can read, where it only uses keys that are known.

// knownKeys are all that some maps or slices are indexed by: constants, and static parameters of the entry.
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
		r.keys[table] = &knownKeys{}
	}
	if !r.addKey(r.keys[table], lookup.Index, lookup.Parent()) {
		r.allEntries[table] = true
	}
}

// addKey adds all that a key or an index in a function can be, and reports whether that is known.
func (r *readable) addKey(keys *knownKeys, key ssa.Value, function *ssa.Function) bool {
	if keys.constants == nil {
		keys.constants = map[string]bool{}
	}
	return gotype.Is(key.Type(), types.IsString|types.IsInteger) && r.addKeys(keys, key, function, map[ssa.Value]bool{})
}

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
		if function == r.Entry {
			param := v.Object().(*types.Var)
			if r.StaticPosition(param) < 0 || !r.decidesForAll(param) {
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

// has reports whether a key is among the known ones, in an instance.
func (r *readable) has(keys *knownKeys, key constant.Value, heap *goinput.Heap) bool {
	text := key.ExactString()
	return keys.constants[text] || slices.ContainsFunc(keys.parameters, func(param *types.Var) bool {
		return asConstant(heap.Parameter(r.StaticPosition(param), param.Type())).ExactString() == text
	})
}

// readsEntry reports whether the original can read the entry with a key, of a map on a path.
func (r *readable) readsEntry(table types.Type, path *access, key goinput.Value, heap *goinput.Heap) bool {
	isAmong := func(keys *knownKeys) bool {
		return keys != nil && gotype.Is(key.Type, types.IsString|types.IsInteger) && r.has(keys, asConstant(key), heap)
	}
	table = r.key(table)
	return path != nil && (path.isLeft || path.anyKey || isAmong(&path.keys)) &&
		(r.escapes[table] || r.allEntries[table] || isAmong(r.keys[table]))
}

// elementAt returns the access to one element of the arrays or the slices on a path.
func (r *readable) elementAt(path *access, index int64, heap *goinput.Heap) *access {
	if path == nil || path.isLeft || path.anyKey || r.has(&path.keys, constant.MakeInt64(index), heap) {
		return path.at(inside)
	}
	return nil
}

// bytesRead returns the first n bytes of an array or a slice on a path, with 0 for each that is not read.
func (r *readable) bytesRead(v goinput.Value, path *access, n int64, heap *goinput.Heap) []byte {
	read := slices.Clone(v.Index(0).Memory(n))
	for i := range n {
		if r.elementAt(path, i, heap) == nil {
			read[i] = 0
		}
	}
	return read
}

// asConstant returns a bool, a string or an integer as a constant.
func asConstant(v goinput.Value) constant.Value {
	switch {
	case gotype.Is(v.Type, types.IsBoolean):
		return constant.MakeBool(v.Bool())
	case gotype.Is(v.Type, types.IsString):
		return constant.MakeString(v.Text())
	case gotype.Is(v.Type, types.IsUnsigned):
		return constant.MakeUint64(uint64(v.Int()))
	}
	return constant.MakeInt64(v.Int())
}
