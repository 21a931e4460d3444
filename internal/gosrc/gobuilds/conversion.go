package gobuilds

import (
	"go/ast"
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// This file looks for a float that early code converted to an integer type which it does not fit. Go leaves the
// result to the processor. Nearly all such conversions are in range, so the sign of one that was not is an
// integer of that type in the snapshot, with a value that processors give.

func (n *needs) addConversions(job *load.Job) {
	converters := map[types.BasicKind]string{}
	for declared := range n.own() {
		for node := range nodesOf(declared) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !declared.Early || !declared.Info.Types[call.Fun].IsType() {
				continue
			}
			from, to := declared.Info.Types[call.Args[0]], declared.Info.TypeOf(call)
			if from.Value == nil && has(from.Type, types.IsFloat) && has(to, types.IsInteger) {
				converters[kindOf(to)] = declared.Name
			}
		}
	}
	if name := n.findRecorded(job, converters, isExtreme); name != "" {
		n.add(tag(n.goarch), "%s may have converted a float to an integer that it does not fit", name)
	}
}

// A suspicion tells a number that may be different in another build.
type suspicion func(goinput.Value) bool

// findRecorded looks in the snapshots for a suspect number of one of some types. It returns its maker, or "".
func (n *needs) findRecorded(job *load.Job, makers map[types.BasicKind]string, isSuspect suspicion) string {
	for i := 0; i < len(job.Instances) && len(makers) > 0; i++ {
		snapshot := &job.Instances[i].Snapshot
		heap, err := n.loaded.Program.Open(snapshot)
		if err != nil {
			continue // the lowering has refused it
		}
		for number, object := range snapshot.Objects {
			whole := heap.At(goinput.Address{Object: number}, types.NewArray(heap.Type(object.Type), object.Len))
			if name := findSuspect(whole, makers, isSuspect); name != "" {
				return name
			}
		}
	}
	return ""
}

func findSuspect(v goinput.Value, makers map[types.BasicKind]string, isSuspect suspicion) (name string) {
	switch t := v.Type.Underlying().(type) {
	case *types.Struct:
		for i := 0; i < t.NumFields() && name == ""; i++ {
			name = findSuspect(v.Field(i), makers, isSuspect)
		}
	case *types.Array:
		if kind := kindOf(t.Elem()); kind != types.Invalid && makers[kind] == "" {
			return ""
		}
		for i := int64(0); i < t.Len() && name == ""; i++ {
			name = findSuspect(v.Index(i), makers, isSuspect)
		}
	case *types.Basic:
		if makers[t.Kind()] != "" && isSuspect(v) {
			return makers[t.Kind()]
		}
	}
	return name
}

// isExtreme reports whether an integer of 32 or 64 bits is the least or the greatest, or unsigned with its top bit set.
func isExtreme(v goinput.Value) bool {
	bits := 8 * len(v.Memory(1))
	if bits < 32 {
		return false
	}
	if has(v.Type, types.IsUnsigned) {
		return uint64(v.Int())>>(bits-1) == 1
	}
	least := int64(-1) << (bits - 1)
	return v.Int() == least || v.Int() == ^least
}
