package idiom

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// A Pool is an unexported variable that is a sync.Pool, or an array of them, with which its package does nothing but
// get and put pointers of one type.
type Pool struct {
	Variable *ssa.Global
	// Item is the type of those pointers.
	Item types.Type
	// New is what the variable's declaration gives that field, or nil.
	New *ssa.Function
	// IsScratch says that an item has a slice of bytes, in which text is likely to be put together. HasBuffer says
	// that it has none, but has another slice that grows. Only speed depends on them.
	IsScratch, HasBuffer bool
}

// Pools finds pools, and remembers them.
type Pools map[*ssa.Global]*Pool

// At returns the pool that an address is of, with the index if it is one of an array. It is nil for any other address.
func (all Pools) At(address ssa.Value) (pool *Pool, index ssa.Value) {
	if element, isElement := address.(*ssa.IndexAddr); isElement {
		address, index = element.X, element.Index
	}
	variable, isVariable := address.(*ssa.Global)
	if !isVariable {
		return nil, nil
	}
	if _, isKnown := all[variable]; !isKnown {
		all[variable] = poolIn(variable)
	}
	return all[variable], index
}

// HoldsWithBuffer reports whether an allocation is of an item with a buffer, for a pool of the same package.
func (all Pools) HoldsWithBuffer(made *ssa.Alloc) bool {
	return all.holds(made, func(pool *Pool) bool { return pool.HasBuffer })
}

// HoldsScratch is HoldsWithBuffer for an item that is scratch.
func (all Pools) HoldsScratch(made *ssa.Alloc) bool {
	return all.holds(made, func(pool *Pool) bool { return pool.IsScratch })
}

func (all Pools) holds(made *ssa.Alloc, test func(*Pool) bool) bool {
	if !made.Heap || made.Parent().Pkg == nil {
		return false
	}
	for _, member := range made.Parent().Pkg.Members {
		if variable, isVariable := member.(*ssa.Global); isVariable {
			if pool, _ := all.At(variable); pool != nil && test(pool) && types.Identical(pool.Item, made.Type()) {
				return true
			}
		}
	}
	return false
}

func poolIn(variable *ssa.Global) *Pool {
	t := gotype.Pointee(variable.Type())
	if array, isArray := t.(*types.Array); isArray {
		t = array.Elem()
	}
	named, isNamed := t.(*types.Named)
	if !isNamed || named.Obj().Name() != "Pool" || t.String() != "sync.Pool" || variable.Object().Exported() {
		return nil
	}
	pool, code := &Pool{Variable: variable}, instructionsOf(variable.Pkg)
	for _, instruction := range code {
		isUse := func(operand *ssa.Value) bool { return *operand == variable }
		if slices.ContainsFunc(instruction.Operands(nil), isUse) && !pool.addUse(instruction, variable) {
			return nil
		}
	}
	if pool.Item == nil {
		return nil
	}
	if fields, isStruct := gotype.Pointee(pool.Item).Underlying().(*types.Struct); isStruct {
		pool.IsScratch = slices.ContainsFunc(slices.Collect(fields.Fields()), IsBytes)
	}
	pool.HasBuffer = !pool.IsScratch && slices.ContainsFunc(code, pool.grows)
	return pool
}

// IsBytes reports whether a field is a slice of bytes.
func IsBytes(field *types.Var) bool {
	return field.Name() != "_" && types.Identical(field.Type().Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

// instructionsOf lists all the code of a package, of its generic functions too.
func instructionsOf(pkg *ssa.Package) (all []ssa.Instruction) {
	var add func(function *ssa.Function)
	add = func(function *ssa.Function) {
		for _, block := range function.Blocks {
			all = append(all, block.Instrs...)
		}
		for _, literal := range function.AnonFuncs {
			add(literal)
		}
	}
	pkg.Build()
	for _, member := range pkg.Members {
		if function, isFunction := member.(*ssa.Function); isFunction {
			add(function)
		} else if named, isNamed := member.Type().(*types.Named); isNamed && member.Token() == token.TYPE {
			for method := range named.Methods() {
				add(pkg.Prog.FuncValue(method))
			}
		}
	}
	return all
}

// addUse reports whether an instruction that has the pool's address is one of those allowed.
func (p *Pool) addUse(instruction ssa.Instruction, address ssa.Value) bool {
	switch instruction := instruction.(type) {
	case *ssa.IndexAddr:
		call, isCall := onlyUserOf(instruction).(*ssa.Call)
		return isCall && call.Block() == instruction.Block() && p.addUse(call, instruction)
	case *ssa.Store:
		isFirst := p.New == nil && instruction.Parent().Synthetic == "package initializer"
		p.New = newIn(instruction.Val)
		return isFirst && p.New != nil
	case *ssa.Call:
		callee, args := instruction.Call.StaticCallee(), instruction.Call.Args
		switch {
		case callee == nil || len(args) == 0 || args[0] != address:
			return false
		case callee.String() == "(*sync.Pool).Put":
			return p.addItem(args[1])
		}
		return callee.String() == "(*sync.Pool).Get"
	}
	return false
}

// newIn returns f for the value of sync.Pool{New: f}, if f has no free variables. It is nil for any other value.
func newIn(v ssa.Value) *ssa.Function {
	load, isLoad := v.(*ssa.UnOp)
	if !isLoad {
		return nil
	}
	literal, isLiteral := load.X.(*ssa.Alloc)
	if !isLiteral || len(*literal.Referrers()) != 2 {
		return nil
	}
	field, isField := (*literal.Referrers())[0].(*ssa.FieldAddr)
	if !isField {
		return nil
	}
	store, isStore := onlyUserOf(field).(*ssa.Store)
	if !isStore {
		return nil
	}
	function, _ := store.Val.(*ssa.Function)
	return function
}

// onlyUserOf returns nil unless just one instruction uses a value.
func onlyUserOf(v ssa.Value) ssa.Instruction {
	if users := *v.Referrers(); len(users) == 1 {
		return users[0]
	}
	return nil
}

func (p *Pool) addItem(put ssa.Value) bool {
	boxed, isBoxed := put.(*ssa.MakeInterface)
	if !isBoxed || !gotype.IsA[*types.Pointer](boxed.X.Type()) {
		return false
	}
	if p.Item == nil {
		p.Item = boxed.X.Type()
	}
	return types.Identical(p.Item, boxed.X.Type())
}

// grows reports whether an instruction appends to a field of an item.
func (p *Pool) grows(instruction ssa.Instruction) bool {
	if !IsBuiltin(instruction, "append") {
		return false
	}
	load, isLoad := instruction.(*ssa.Call).Call.Args[0].(*ssa.UnOp)
	if !isLoad {
		return false
	}
	field, isField := load.X.(*ssa.FieldAddr)
	return isField && types.Identical(field.X.Type(), p.Item)
}
