package original

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// This file finds what of a static value the original can read. It looks at all the Go that the entry can
// reach, whether or not that is in the subset, and goes by types alone. Where a value leaves that code, for
// the caller or for a function whose source is not read, all that it reaches counts as read. access.go narrows that.

// A readable has what can be read. Its keys are canonical underlying types.
type readable struct {
	*job
	others *otherBuilds
	fields map[structField]bool
	// escapes has the types that are read with all that they reach, and compared those that are read as by ==.
	escapes, compared map[types.Type]bool
	// allEntries has the maps of which any entry can be read. Of others, only what the lookups find.
	allEntries map[types.Type]bool
	keys       map[types.Type]*knownKeys
	// spare has the slices whose capacity can be seen.
	spare map[types.Type]bool
	// outside has the types of what others supply or can see: the caller's memory and functions, and variables.
	outside map[types.Type]bool

	functions []*ssa.Function
	isReached map[*ssa.Function]bool
	// isIndirect has the functions that are called other than by the calls in sites.
	isIndirect map[*ssa.Function]bool
	sites      map[*ssa.Function][]ssa.CallInstruction
	// boxed has what each interface may hold, and invoked the methods called through one.
	boxed   map[boxing]bool
	invoked map[*types.Func]bool
	// passes has each conversion or assertion from one interface to another.
	passes map[[2]types.Type]bool
	grew   bool
}

// A boxing says that an interface may hold a type.
type boxing struct{ holder, held types.Type }

type structField struct {
	record types.Type
	number int
}

func findReadable(j *job) *readable {
	r := &readable{
		job: j, fields: map[structField]bool{}, escapes: map[types.Type]bool{}, compared: map[types.Type]bool{},
		allEntries: map[types.Type]bool{}, keys: map[types.Type]*knownKeys{}, spare: map[types.Type]bool{},
		outside: map[types.Type]bool{}, isReached: map[*ssa.Function]bool{}, isIndirect: map[*ssa.Function]bool{},
		sites: map[*ssa.Function][]ssa.CallInstruction{}, boxed: map[boxing]bool{},
		invoked: map[*types.Func]bool{}, passes: map[[2]types.Type]bool{},
	}
	r.others = j.readOtherBuilds()
	r.reach(j.Entry)
	r.reachRecordedCode()
	r.escape(j.Entry.Signature.Results())
	for _, param := range j.params {
		if j.StaticPosition(param) < 0 {
			r.addOutside(param.Type())
		}
	}
	for r.grew {
		r.grew = false
		r.eachInstruction(r.visit)
		r.followInterfaces()
	}
	r.eachInstruction(r.noteSite)
	r.eachInstruction(r.noteLookup)
	return r
}

func (r *readable) key(t types.Type) types.Type { return r.canonical(t.Underlying()) }

// grow adds to one of the sets, and reports whether that is news.
func grow[K comparable](r *readable, set map[K]bool, key K) bool {
	isNew := !set[key]
	set[key], r.grew = true, r.grew || isNew
	return isNew
}

// isRead reports whether the search goes into a function. Package fmt reads all that it is given in any case, and going
// by types alone, what it does with its own buffers would seem to be done to every byte.
func isRead(function *ssa.Function) bool {
	return source.HasBody(function) && (function.Pkg == nil || function.Pkg.Pkg.Path() != "fmt")
}

func (r *readable) reach(function *ssa.Function) {
	if grow(r, r.isReached, function) && isRead(function) {
		r.functions = append(r.functions, function)
		r.addVariants(function)
	}
}

// reachIndirectly reaches a function that may be called from anywhere.
func (r *readable) reachIndirectly(function *ssa.Function) {
	if function == nil || !grow(r, r.isIndirect, function) {
		return
	}
	r.reach(function)
	if !isRead(function) {
		r.escape(function.Signature.Params())
		if receiver := function.Signature.Recv(); receiver != nil {
			r.escape(receiver.Type())
		}
		r.addOutside(function.Signature.Results())
	}
}

// reachRecordedCode adds the types in interfaces, and the functions, that the snapshots hold.
func (r *readable) reachRecordedCode() {
	for i, heap := range r.Heaps {
		snapshot, holders, held := &r.Wanted.Instances[i].Snapshot, map[types.Type]bool{}, map[goinput.TypeID]bool{}
		for _, object := range snapshot.Objects {
			r.addInterfacesIn(heap.Type(object.Type), holders)
		}
		for _, reference := range snapshot.References {
			switch function := reference.Function; {
			case reference.Type != 0:
				held[reference.Type] = true
			case function == nil:
			case function.Literal != goinput.Place{}:
				r.reachIndirectly(r.LiteralAt(function.Literal))
			case function.Receiver != 0:
				pkg := r.Package(function.Package).Types
				r.reachIndirectly(r.method(heap.Type(function.Receiver), pkg, function.Name))
			default:
				r.reachIndirectly(r.Entry.Prog.Package(r.Package(function.Package).Types).Func(function.Name))
			}
		}
		for holder := range holders {
			for id := range held {
				r.box(holder, heap.Type(id))
			}
		}
	}
}

// addInterfacesIn adds to a set a type, and the types of its fields and elements, that are interfaces.
func (r *readable) addInterfacesIn(t types.Type, set map[types.Type]bool) {
	switch t.Underlying().(type) {
	case *types.Interface:
		set[r.key(t)] = true
	case *types.Struct, *types.Array:
		for _, part := range componentsOf(t) {
			r.addInterfacesIn(part, set)
		}
	}
}

// box notes that an interface may hold a type, if it can.
func (r *readable) box(holder, held types.Type) {
	pair := boxing{r.key(holder), r.canonical(held)}
	if !r.boxed[pair] && types.Implements(held, pair.holder.(*types.Interface)) {
		grow(r, r.boxed, pair)
	}
}

func (r *readable) eachInstruction(visit func(ssa.Instruction)) {
	for i := 0; i < len(r.functions); i++ {
		for _, block := range r.functions[i].Blocks {
			for _, instruction := range block.Instrs {
				visit(instruction)
			}
		}
	}
}

func (r *readable) visit(instruction ssa.Instruction) {
	r.visitOperands(instruction)
	switch in := instruction.(type) {
	case *ssa.Field:
		grow(r, r.fields, structField{r.key(in.X.Type()), in.Field})
	case *ssa.FieldAddr:
		if !isOnlyStoredTo(in) {
			grow(r, r.fields, structField{r.key(gotype.Pointee(in.X.Type())), in.Field})
		}
	case *ssa.BinOp:
		if (in.Op == token.EQL || in.Op == token.NEQ) && !isNilConstant(in.X) && !isNilConstant(in.Y) {
			r.compare(in.X.Type())
		}
	case *ssa.Lookup:
		r.compare(in.Index.Type())
	case *ssa.Range:
		r.readAllEntries(in.X.Type())
	case *ssa.Slice:
		if in.High != nil {
			grow(r, r.spare, r.key(in.X.Type()))
		}
	case *ssa.MakeInterface:
		r.box(in.Type(), in.X.Type())
	case *ssa.TypeAssert:
		r.pass(in.X.Type(), in.AssertedType)
	case *ssa.ChangeInterface:
		r.pass(in.X.Type(), in.Type())
	case *ssa.ChangeType:
		r.convert(in.X.Type(), in.Type())
	case *ssa.Convert:
		if gotype.IsKind(in.Type(), types.UnsafePointer) {
			r.escape(in.X.Type())
		}
	case *ssa.Store:
		if !isInAllocation(in.Addr) {
			r.store(in.Val.Type())
		}
	case *ssa.MapUpdate:
		r.compare(in.Key.Type())
		r.store(in.Key.Type())
		r.store(in.Value.Type())
	case *ssa.Send:
		r.escape(in.X.Type())
	case *ssa.Select:
		for _, state := range in.States {
			r.escape(state.Chan.Type())
		}
	case *ssa.Panic:
		r.escape(in.X.Type())
	case ssa.CallInstruction:
		r.visitCall(in.Common())
	}
}

// visitOperands notes the functions that an instruction uses as values, and the variables that it mentions.
func (r *readable) visitOperands(instruction ssa.Instruction) {
	call, isCall := instruction.(ssa.CallInstruction)
	for _, operand := range instruction.Operands(nil) {
		switch used := (*operand).(type) {
		case *ssa.Function:
			if !isCall || operand != &call.Common().Value {
				r.reachIndirectly(used)
			}
		case *ssa.Global:
			if !r.Standard[used.Pkg.Pkg] || !r.isStandard(instruction.Parent()) {
				r.addOutside(gotype.Pointee(used.Type()))
			}
		}
	}
}

func (r *readable) visitCall(call *ssa.CallCommon) {
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		r.visitBuiltin(callee.Name(), call.Args)
	case *ssa.Function:
		if isRead(callee) {
			r.reach(callee)
		} else {
			r.reachIndirectly(callee)
		}
	default:
		if call.IsInvoke() {
			grow(r, r.invoked, call.Method)
		}
		if r.outside[r.key(callee.Type())] {
			r.escape(call.Signature().Params())
		}
	}
}

func (r *readable) visitBuiltin(name string, args []ssa.Value) {
	switch name {
	case "len":
		r.readAllEntries(args[0].Type())
	case "cap":
		grow(r, r.spare, r.key(args[0].Type()))
	case "append", "copy":
		r.store(gotype.ElementOf(args[0].Type()))
	case "min", "max", "ssa:wrapnilchk":
	default:
		for _, arg := range args {
			r.escape(arg.Type())
		}
	}
}

// followInterfaces applies what is known of interfaces to the types that they may hold.
func (r *readable) followInterfaces() {
	for pair := range r.boxed {
		for pass := range r.passes {
			if pass[0] == pair.holder {
				r.box(pass[1], pair.held)
			}
		}
		for method := range r.invoked {
			r.reachIndirectly(r.method(pair.held, method.Pkg(), method.Name()))
			if r.gainsMethod(pair.held, method.Name()) {
				r.escape(pair.held)
				r.escape(method.Signature().Params())
			}
		}
		if r.escapes[pair.holder] {
			r.escape(pair.held)
		}
		if r.compared[pair.holder] {
			r.compare(pair.held)
		}
	}
}

// componentsOf returns the types of all that can be got out of a value, other than by a type assertion.
func componentsOf(t types.Type) []types.Type {
	var parts []types.Type
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Tuple:
		for variable := range t.Variables() {
			parts = append(parts, variable.Type())
		}
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case *types.Signature:
		parts = append(parts, t.Results())
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Signature().Results())
		}
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	}
	return parts
}

func (r *readable) escape(t types.Type) {
	if !grow(r, r.escapes, r.key(t)) {
		return
	}
	for _, part := range componentsOf(t) {
		r.escape(part)
	}
	// Whoever gets a function or an interface can call it, with values of their own.
	switch t := t.Underlying().(type) {
	case *types.Signature:
		r.addOutside(t.Params())
	case *types.Interface:
		for method := range t.Methods() {
			r.addOutside(method.Signature().Params())
		}
	}
}

func (r *readable) compare(t types.Type) {
	if !grow(r, r.compared, r.key(t)) {
		return
	}
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		for _, part := range componentsOf(t) {
			r.compare(part)
		}
	}
}

func (r *readable) addOutside(t types.Type) {
	if grow(r, r.outside, r.key(t)) {
		for _, part := range componentsOf(t) {
			r.addOutside(part)
		}
	}
}

// pass notes that a value of one type becomes one of another.
func (r *readable) pass(from, to types.Type) {
	if types.IsInterface(from) && types.IsInterface(to) {
		grow(r, r.passes, [2]types.Type{r.key(from), r.key(to)})
	}
	if r.outside[r.key(from)] {
		r.addOutside(to)
	}
}

// convert notes a conversion. Only one between types that differ in their tags changes the key.
func (r *readable) convert(from, to types.Type) {
	r.pass(from, to)
	if r.key(from) != r.key(to) {
		r.escape(from)
	}
}

// store notes a write to memory that may be the caller's or a variable's.
func (r *readable) store(t types.Type) {
	if r.outside[r.key(t)] {
		r.escape(t)
	}
}

func (r *readable) readAllEntries(t types.Type) {
	if table, ok := t.Underlying().(*types.Map); ok {
		grow(r, r.allEntries, r.key(t))
		r.compare(table.Key())
	}
}

func isNilConstant(v ssa.Value) bool {
	known, ok := v.(*ssa.Const)
	return ok && known.IsNil()
}

func isOnlyStoredTo(address *ssa.FieldAddr) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(user ssa.Instruction) bool {
		store, ok := user.(*ssa.Store)
		return !ok || store.Val == address
	})
}

// isInAllocation reports whether an address is in what its own function has allocated. If that
// escapes, it does so with its type.
func isInAllocation(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return isInAllocation(address.X)
	case *ssa.IndexAddr:
		return isInAllocation(address.X)
	case *ssa.Alloc, *ssa.MakeSlice:
		return true
	}
	return false
}

func (r *readable) readsField(record types.Type, number int) bool {
	key := r.key(record)
	return r.escapes[key] || r.compared[key] || r.fields[structField{key, number}]
}

// capacityRead returns how many elements of a slice on a path the original can reach.
func (r *readable) capacityRead(slice goinput.Value, path *access) int64 {
	if (path.isLeft || path.showsSpare) && (r.escapes[r.key(slice.Type)] || r.spare[r.key(slice.Type)]) {
		return slice.Cap()
	}
	return slice.Len()
}
