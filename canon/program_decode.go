package canon

import (
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// DecodeProgram reads a program of any profile. It does not verify it.
func DecodeProgram(b []byte) (*core.Program, error) {
	r := &reader{b: b}
	r.x3 = DomainOf(b) == X3ProgramDomain
	if r.x3 {
		r.profileDomain(ProgramDomain, X1ProgramDomain, X3ProgramDomain) // which is written as X2 is
	} else {
		r.profileDomain(ProgramDomain, X1ProgramDomain, X2ProgramDomain)
	}
	r.numbersTypes = r.x2
	if !r.x1 {
		if name, version := r.str(), r.version(); name != schemaName || version != schemaVersion {
			r.fail(diag.New(core.InvalidSchema, "the schema is %.40q %v, and only %q %v is known",
				name, version, schemaName, schemaVersion))
		}
		if profile := r.u8(); profile != 0 {
			r.unknownTag("profile", profile, 1, 2, 3, 4, 5)
		}
	}
	p := &core.Program{Entry: core.FunctionID(r.u32()), Functions: readList(r, r.function), Deep: r.x2}
	if r.x1 && r.err == nil && !r.usedX1 && core.CheckP1V0(p) == nil {
		r.malformed("a program that fits P1V0 is encoded as X1")
	}
	if r.x3 && r.err == nil && !p.NeedsX3() {
		r.malformed("a program that fits X2 is encoded as X3")
	}
	return decoded(r, p)
}

// DecodeVerified reads a program of any profile, and verifies it.
func DecodeVerified(b []byte) (*core.Program, error) {
	p, err := DecodeProgram(b)
	if err != nil {
		return nil, err
	}
	if err := core.Verify(p); err != nil {
		return nil, err
	}
	return p, nil
}

func (r *reader) function() *core.Function {
	return &core.Function{
		ID:      core.FunctionID(r.u32()),
		Regions: readList(r, func() core.Region { return core.Region(r.u32()) }),
		Params:  readList(r, func() core.Param { return core.Param{Local: r.local(), Type: r.typ(0)} }),
		Effects: readList(r, r.effect),
		Result:  r.typ(0),
		Body:    r.block(0),
	}
}

func (r *reader) local() core.Local { return core.Local(r.u32()) }

func (r *reader) effect() core.Fault {
	if tag := r.u8(); tag != errorEffectTag {
		r.unknownTag("effect tag", tag, 0, 1, 3, 4, 5, 6)
	}
	return r.fault()
}

func (r *reader) fault() core.Fault {
	switch kind := r.u8(); {
	case kind < 2:
		return core.Overflow + core.Fault(kind)
	case kind == faultTags[core.DivisionByZero] && r.x1:
		r.usedX1 = true
		return core.DivisionByZero
	case kind == faultTags[core.Panic] && r.x2:
		return core.Panic
	case kind == faultTags[core.Bail] && r.x2:
		return core.Bail
	default:
		r.unknownTag("error kind", kind, 2, 3)
		return core.Overflow
	}
}

// term reads the tag of a term at a depth, within the limits.
func (r *reader) term(depth int) uint8 {
	limit := core.MaxTerms
	if r.x2 {
		limit = core.MaxTermsX2
	}
	r.terms++
	if r.terms > limit {
		r.fail(diag.New(core.StructuralLimit, "the program has more than %d terms", limit).
			Try("split it into smaller programs"))
	}
	if r.tooDeep("a term", depth) {
		return returnTag
	}
	return r.u8()
}

func (r *reader) block(depth int) core.Block {
	var b core.Block
	tag := r.term(depth)
	for r.lets = r.lets[:0]; tag == letTag && r.err == nil; tag = r.term(depth) {
		r.lets = append(r.lets, core.Let{Local: r.local(), Type: r.typ(0), Value: r.rvalue()})
		if !r.x1 {
			depth++
		}
	}
	if r.err != nil {
		return core.Block{}
	}
	b.Lets = append(b.Lets, r.lets...)
	if tag == raiseTag && r.x2 {
		b.Exit = core.Exit{Kind: core.Raise, Fault: r.fault(), Args: r.oneOperand()}
		return b
	}
	switch tag {
	case ifTag:
		b.Exit = core.Exit{Kind: core.If, Args: r.oneOperand()}
		b.Exit.Arms = []core.Arm{{Body: r.block(depth + 1)}, {Body: r.block(depth + 1)}}
	case caseTag:
		b.Exit = core.Exit{Kind: core.Case, Args: r.oneOperand(), Arms: readList(r, func() core.Arm {
			return core.Arm{Constructor: r.u32(), Bindings: readList(r, r.local), Body: r.block(depth + 1)}
		})}
	case tailCallTag:
		b.Exit = core.Exit{Kind: core.TailCall, Callee: core.FunctionID(r.u32()), Args: readList(r, r.operand)}
	case returnTag:
		b.Exit = core.Exit{Kind: core.Return, Args: r.oneOperand()}
	default:
		r.unknownTag("term tag", tag, 5, 6)
	}
	return b
}

func (r *reader) rvalue() core.RValue {
	tag := r.u8()
	v := core.RValue{Kind: core.RValueKind(tag)}
	switch {
	case v.Kind == core.Use:
		v.Args = r.oneOperand()
	case v.Kind == core.Tuple:
		v.Args = readList(r, r.operand)
	case v.Kind == core.Project:
		v.Args, v.Index = r.oneOperand(), r.u32()
	case v.Kind == core.Construct:
		v.Sum, v.Index, v.Args = r.constructedSum(), r.u32(), readList(r, r.operand)
	case v.Kind == core.Apply:
		v.Primitive, v.Args = r.primitive(), readList(r, r.operand)
	case v.Kind == core.Call:
		v.Callee, v.Args = core.FunctionID(r.u32()), readList(r, r.operand)
	case tag == constantTag && r.x1:
		r.usedX1 = true
		return core.RValue{Kind: core.Constant, Array: r.constant()}
	case tag == operateTag && r.x2:
		return core.RValue{Kind: core.Operate, Operation: r.operation(), Args: readList(r, r.operand)}
	default:
		r.unknownTag("rvalue tag", tag, 6, 7, 8, 9, 10, 11)
	}
	return v
}

func (r *reader) constructedSum() *core.Type {
	if !r.numbersTypes {
		return r.sum(0)
	}
	t := r.typ(0)
	if t.Kind() != core.KindSum {
		r.malformed("%s is constructed, and is not a sum", t)
	}
	return t
}

func (r *reader) operation() *core.Operation {
	name := r.take(uint64(r.u32()))
	operation := core.OperationNamed(string(name))
	switch {
	case operation == nil:
		r.malformed("%.40q is no operation", name)
	case operation.NeedsX3() && !r.x3:
		r.malformed("%s is an operation of profile X3", operation)
	}
	return operation
}

func (r *reader) primitive() core.Primitive {
	tag := core.Primitive(r.u8())
	// The first tags are those of the integer operations, and are followed by an overflow mode.
	const tagsWithMode = core.F64Add / modes
	plain := tag - tagsWithMode + core.F64Add
	extended := tag - firstX1Tag + core.F64Mul
	switch {
	case tag < tagsWithMode:
		return tag*modes + core.Primitive(r.tag("overflow mode", modes))
	case tag < firstX1Tag && !plain.NeedsX1():
		return plain
	case tag >= firstX1Tag && extended.IsValid() && r.x1:
		r.usedX1 = true
		return extended
	}
	r.malformed("%d is no primitive", uint8(tag))
	return 0
}

func (r *reader) oneOperand() []core.Operand { return []core.Operand{r.operand()} }

func (r *reader) operand() core.Operand {
	tag := r.tag("operand tag", localTag+1)
	if tag == localTag {
		return core.Read(r.local())
	}
	return core.Literal(r.scalar(tag))
}
