package core

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

// The verifier's codes.
const (
	InvalidSchema             diag.Code = "InvalidSchema"
	NonCanonicalOrder         diag.Code = "NonCanonicalOrder"
	DuplicateID               diag.Code = "DuplicateId"
	MissingEntry              diag.Code = "MissingEntry"
	UnsupportedProfileFeature diag.Code = "UnsupportedProfileFeature"
	InvalidType               diag.Code = "InvalidType"
	UnboundLocal              diag.Code = "UnboundLocal"
	TypeMismatch              diag.Code = "TypeMismatch"
	InvalidCall               diag.Code = "InvalidCall"
	InvalidCase               diag.Code = "InvalidCase"
	MissingEffect             diag.Code = "MissingEffect"
	StructuralLimit           diag.Code = "StructuralLimit"
)

// reportsPerCode bounds the report, and the walks that finding places takes.
const reportsPerCode = 5

// Verify checks that p is a well-formed, well-typed program of any profile.
// Its error is a diag.List with every kind of fault found.
//
// Verify takes for granted what the decoder and the compiler guarantee: that
// each node has the fields and the number of operands and arms that its kind
// calls for.
func Verify(p *Program) error {
	v := verifier{functions: make(map[FunctionID]*Function, len(p.Functions)), reported: map[diag.Code]int{}}
	v.inX2 = p.NeedsX2()
	v.inX3 = p.NeedsX3()
	v.foreignCalls, v.glueRoles, v.payloads = map[int64]*Type{}, map[int64]glueRole{}, map[int64]*Type{}
	for i, f := range p.Functions {
		if i > 0 && f.ID <= p.Functions[i-1].ID {
			v.fail(NonCanonicalOrder, "function ids must increase, but %d follows %d", f.ID, p.Functions[i-1].ID)
		}
		if v.functions[f.ID] != nil {
			v.fail(DuplicateID, "two functions have the id %d", f.ID)
		}
		v.functions[f.ID] = f
	}
	if v.functions[p.Entry] == nil {
		v.fail(MissingEntry, "the entry is function %d, which does not exist", p.Entry)
	}
	for _, f := range p.Functions {
		v.function(f)
	}
	maxTerms := MaxTerms
	if v.inX2 {
		maxTerms = MaxTermsX2
	}
	if v.terms > maxTerms {
		v.current = nil
		v.fail(StructuralLimit, "the program has %d terms, and the limit is %d", v.terms, maxTerms)
	}
	return v.faults.Err()
}

type verifier struct {
	functions map[FunctionID]*Function
	faults    diag.List
	reported  map[diag.Code]int
	terms     int
	inX2      bool
	inX3      bool
	// foreignCalls has, as a tuple, the types that each foreign function takes and gives.
	foreignCalls map[int64]*Type
	// glueRoles has what each foreign function of an X3 program is for.
	glueRoles map[int64]glueRole
	// payloads has, as a tuple, the types that each wrap is made of and is unwrapped to.
	payloads map[int64]*Type

	current *Function
	// node is the number of the node being checked, or -1 in the signature.
	node int
	// locals holds every local bound so far; one that has left scope maps to nil.
	locals  map[Local]*Type
	regions map[Region]bool
	effects [faultCount]bool
	checked map[TypeKey]bool
	moved   moves
}

func (v *verifier) fail(code diag.Code, format string, args ...any) {
	v.reported[code]++
	if v.reported[code] > reportsPerCode {
		return
	}
	d := diag.New(code, format, args...)
	switch {
	case v.current == nil:
	case v.node < 0:
		d = d.At(v.current.ID.Place())
	default:
		d = d.At(v.current.PathOf(v.node).String())
	}
	v.faults = append(v.faults, d)
}

func (v *verifier) function(f *Function) {
	v.current, v.node = f, -1
	v.locals, v.regions, v.checked = emptied(v.locals), emptied(v.regions), emptied(v.checked)
	for i, region := range f.Regions {
		if i > 0 && region <= f.Regions[i-1] {
			v.fail(NonCanonicalOrder, "regions must increase, but %d follows %d", region, f.Regions[i-1])
		}
		if v.regions[region] {
			v.fail(DuplicateID, "region %d is declared twice", region)
		}
		v.regions[region] = true
	}
	clear(v.effects[:])
	for i, effect := range f.Effects {
		if i > 0 && effect <= f.Effects[i-1] {
			v.fail(NonCanonicalOrder, "effects must increase, but %s follows %s", effect, f.Effects[i-1])
		}
		v.effects[effect] = true
	}
	for _, param := range f.Params {
		v.written(param.Type)
		v.bind(param.Local, param.Type)
	}
	v.written(f.Result)
	v.node = 0
	v.block(&f.Body, 0)
}

// emptied reuses a small map. Clearing a large one for each function would be quadratic.
func emptied[K comparable, V *Type | bool](m map[K]V) map[K]V {
	if m == nil || len(m) > 256 {
		return map[K]V{}
	}
	clear(m)
	return m
}

func (v *verifier) bind(l Local, t *Type) {
	first, bound := v.locals[l]
	if bound {
		v.fail(DuplicateID, "local %d is bound twice", l)
	}
	if first == nil {
		v.locals[l] = t
	}
}

// written checks a type that is written in the program, as opposed to one that is inferred.
func (v *verifier) written(t *Type) {
	if t.IsScalar() || v.checked[t.key] {
		return
	}
	v.checked[t.key] = true
	if t.depth > MaxDepth {
		v.fail(StructuralLimit, "a type nests %d deep, and the limit is %d", t.depth, MaxDepth)
		return
	}
	if v.inX2 && t.size > MaxTypeSizeX2 {
		v.fail(StructuralLimit, "written out, a type has more than %d parts", MaxTypeSizeX2)
		return
	}
	switch t.kind {
	case KindForeign:
	case KindBuffer:
		if t.Element().hasBuffer {
			v.fail(InvalidType, "a buffer cannot hold a buffer")
		}
		if t.Element().kind != KindByte {
			v.written(t.Element())
		}
	case KindTuple:
		for _, field := range t.fields {
			v.written(field)
		}
	case KindSum:
		v.sum(t)
	case KindArray:
		if !v.regions[t.region] {
			v.fail(InvalidType, "an array is in region %d, which its function does not declare", t.region)
		}
		if !slices.Contains([]Kind{KindF64, KindI64, KindByte, KindChar}, t.Element().kind) {
			v.fail(UnsupportedProfileFeature, "an array cannot hold %s", t.Element())
		}
	default:
		v.fail(InvalidType, "%s can only be the element of an array", t)
	}
}

func (v *verifier) sum(t *Type) {
	if t.name == "" {
		v.fail(InvalidType, "a sum has no name")
	}
	if len(t.constructors) == 0 {
		v.fail(InvalidType, "the sum %q has no constructors", t)
	}
	seen := make(map[string]bool, len(t.constructors))
	for _, c := range t.constructors {
		if c.Name == "" || seen[c.Name] {
			v.fail(InvalidType, "the sum %q has an empty or repeated constructor name, %.80q", t, c.Name)
		}
		seen[c.Name] = true
		for _, field := range c.Fields {
			v.written(field)
		}
	}
}

func (v *verifier) block(b *Block, depth int) {
	if depth > MaxDepth {
		v.fail(StructuralLimit, "branches nest more than %d deep", MaxDepth)
		v.node += b.NodeCount()
		return
	}
	v.terms += len(b.Lets) + 1
	defer v.moved.keepFirst(len(v.moved.order))
	for i := range b.Lets {
		let := &b.Lets[i]
		v.written(let.Type)
		v.node++
		got := v.rvalue(let)
		v.trackOwners(let)
		v.node--
		v.expect("the bound value", got, let.Type)
		v.bind(let.Local, let.Type)
		v.node += 2 + len(let.Value.Args)
	}
	v.exit(&b.Exit, depth)
	for i := range b.Lets {
		v.locals[b.Lets[i].Local] = nil
	}
}

// operand returns o's type. Here and below, nil is the type of something whose
// fault has been reported, and it raises no more.
func (v *verifier) operand(o Operand) *Type {
	if !o.isLocal {
		return o.Value().ScalarType()
	}
	t := v.locals[o.Local()]
	if t == nil {
		v.fail(UnboundLocal, "local %d is not in scope", o.Local())
	}
	return t
}

func (v *verifier) expect(what string, got, want *Type) {
	if got != nil && !got.Equal(want) {
		v.fail(TypeMismatch, "%s has type %s, where %s is needed", what, got, want)
	}
}

// arguments checks that there are count args, and has check look at the type of each.
func (v *verifier) arguments(args []Operand, count int, check func(i int, got *Type)) {
	if len(args) != count {
		v.fail(InvalidCall, "%d arguments are given, where %d are needed", len(args), count)
	}
	for i, arg := range args {
		if got := v.operand(arg); i < count && got != nil {
			check(i, got)
		}
	}
}

func (v *verifier) raises(faults []Fault) {
	// A callee that lists more faults than exist repeats one, which has been reported.
	// Stopping early keeps each call to constant time.
	for _, fault := range faults[:min(len(faults), len(v.effects))] {
		if !v.effects[fault] {
			v.fail(MissingEffect, "this may raise %s, which its function does not declare", fault)
		}
	}
}

func (v *verifier) call(id FunctionID, args []Operand) *Type {
	callee := v.functions[id]
	if callee == nil {
		v.fail(InvalidCall, "function %d is called, and does not exist", id)
		return nil
	}
	v.arguments(args, len(callee.Params), func(i int, got *Type) {
		v.expect("an argument", got, callee.Params[i].Type)
	})
	v.raises(callee.Effects)
	return callee.Result
}

func (v *verifier) rvalue(let *Let) *Type {
	switch r := &let.Value; r.Kind {
	case Use:
		return v.operand(r.Args[0])
	case Tuple:
		return v.tuple(r.Args, let.Type)
	case Project:
		return v.project(v.operand(r.Args[0]), r.Index)
	case Construct:
		v.written(r.Sum)
		if int64(r.Index) >= int64(len(r.Sum.constructors)) {
			v.fail(InvalidType, "the sum %q has no constructor %d", r.Sum, r.Index)
			return nil
		}
		fields := r.Sum.constructors[r.Index].Fields
		v.arguments(r.Args, len(fields), func(i int, got *Type) { v.expect("a field", got, fields[i]) })
		return r.Sum
	case Apply:
		params := r.Primitive.Params()
		v.arguments(r.Args, len(params), func(i int, got *Type) {
			if !equalButForRegion(got, params[i]) {
				v.expect("an argument", got, params[i])
			}
		})
		v.raises(r.Primitive.Faults())
		return r.Primitive.Result()
	case Call:
		return v.call(r.Callee, r.Args)
	case Operate:
		return v.operation(r, let.Type)
	default:
		if !ArrayValue(r.Array).Fits(let.Type) {
			v.fail(TypeMismatch, "an array constant does not have type %s", let.Type)
		}
		return nil
	}
}

func (v *verifier) operation(r *RValue, declared *Type) *Type {
	args := make([]*Type, len(r.Args))
	for i, arg := range r.Args {
		args[i] = v.operand(arg)
	}
	v.raises(r.Operation.Faults())
	if slices.Contains(args, nil) {
		return nil
	}
	result := r.Operation.Result(args, declared)
	if result == nil {
		v.fail(TypeMismatch, "%s does not take %s", r.Operation, TupleOf(args...))
		return nil
	}
	if r.Operation.namesGlue {
		v.foreignCall(r.Args[0], TupleOf(append(args, result)...))
	}
	if v.inX3 {
		v.heapOperation(r, args, result)
	}
	return result
}

// foreignCall checks that a foreign function is named by a literal, and has one signature.
func (v *verifier) foreignCall(function Operand, signature *Type) {
	if function.isLocal {
		v.fail(InvalidCall, "a foreign function is not named by a literal")
		return
	}
	number := function.Value().I64()
	if first := v.foreignCalls[number]; first != nil && !first.Equal(signature) {
		v.fail(InvalidCall, "foreign function %d is called with two signatures", number)
	}
	v.foreignCalls[number] = signature
}

func (v *verifier) tuple(args []Operand, declared *Type) *Type {
	fields := make([]*Type, len(args))
	for i, arg := range args {
		fields[i] = v.operand(arg)
	}
	switch {
	case slices.Contains(fields, nil):
		return nil
	case declared.kind == KindTuple && slices.EqualFunc(fields, declared.fields, (*Type).Equal):
		return declared
	}
	return TupleOf(fields...)
}

func (v *verifier) project(tuple *Type, index uint32) *Type {
	switch {
	case tuple == nil:
	case tuple.kind != KindTuple:
		v.fail(TypeMismatch, "a field is taken from %s, which is not a tuple", tuple)
	case int64(index) >= int64(len(tuple.fields)):
		v.fail(InvalidType, "the tuple %s has no field %d", tuple, index)
	default:
		return tuple.fields[index]
	}
	return nil
}

func (v *verifier) exit(e *Exit, depth int) {
	var sum *Type
	switch e.Kind {
	case Return:
		v.expect("the result", v.operand(e.Args[0]), v.current.Result)
	case TailCall:
		v.expect("the callee's result", v.call(e.Callee, e.Args), v.current.Result)
	case If:
		v.expect("the condition", v.operand(e.Args[0]), Bool)
	case Case:
		sum = v.scrutinee(e)
	case Raise:
		if e.Args[0].isLocal || e.Args[0].kind != KindI64 {
			v.fail(TypeMismatch, "the place of a fault is not a literal I64")
		}
		v.raises([]Fault{e.Fault})
	}
	v.move(e.Args)
	v.node += 1 + len(e.Args)
	for i := range e.Arms {
		arm := &e.Arms[i]
		var fields []*Type
		switch {
		case sum != nil && int64(arm.Constructor) < int64(len(sum.constructors)):
			fields = sum.constructors[arm.Constructor].Fields
		case e.Kind == Case:
			v.node += arm.Body.NodeCount() // its bindings have no types to check it with
			continue
		}
		bindings := arm.Bindings[:min(len(arm.Bindings), len(fields))]
		for j, local := range bindings {
			v.bind(local, fields[j])
		}
		v.block(&arm.Body, depth+1)
		for _, local := range bindings {
			v.locals[local] = nil
		}
	}
}

// scrutinee checks a Case's arms against the sum that it examines, and returns that.
func (v *verifier) scrutinee(e *Exit) *Type {
	sum := v.operand(e.Args[0])
	if sum == nil {
		return nil
	}
	if sum.kind != KindSum {
		v.fail(TypeMismatch, "the matched value has type %s, which is not a sum", sum)
		return nil
	}
	if len(e.Arms) != len(sum.constructors) {
		v.fail(InvalidCase, "there are %d arms for the %d constructors of %q", len(e.Arms), len(sum.constructors), sum)
	}
	for i := range e.Arms {
		arm := &e.Arms[i]
		if int64(arm.Constructor) != int64(i) {
			v.fail(NonCanonicalOrder, "arm %d is for constructor %d", i, arm.Constructor)
		}
		if int64(arm.Constructor) >= int64(len(sum.constructors)) {
			v.fail(InvalidCase, "the sum %q has no constructor %d", sum, arm.Constructor)
		} else if c := sum.constructors[arm.Constructor]; len(arm.Bindings) != len(c.Fields) {
			v.fail(InvalidCase, "an arm binds %d fields, and %.80q has %d", len(arm.Bindings), c.Name, len(c.Fields))
		}
	}
	return sum
}
