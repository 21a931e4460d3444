package canon

import "github.com/nauxflow/nauxflow/core"

// A program is encoded under the domain of the least profile that fits it.
const (
	ProgramDomain   Domain = nauxPrefix + "semantic:v1"
	X1ProgramDomain Domain = ownPrefix + "program:x1:v1"
	X2ProgramDomain Domain = ownPrefix + "program:x2:v1"
	X3ProgramDomain Domain = ownPrefix + "program:x3:v1"
)

const schemaName = "core-n0"

var schemaVersion = Version{0, 1, 0}

const (
	errorEffectTag = 2
	localTag       = 4
	constantTag    = firstX1Tag
	operateTag     = firstX2Tag
	raiseTag       = firstX2Tag
)

var faultTags = [...]uint8{
	core.Overflow: 0, core.Bounds: 1, core.DivisionByZero: firstX1Tag, core.Panic: firstX2Tag,
	core.Bail: firstX2Tag + 1,
}

const (
	letTag = iota
	ifTag
	caseTag
	tailCallTag
	returnTag
)

// modes is how many primitives share each of the first three primitive tags.
const modes = 3

// EncodeProgram returns the encoding of p, in the profile that p needs.
func EncodeProgram(p *core.Program) []byte {
	w := &writer{}
	w.programHeader(p)
	writeList(w, p.Functions, w.function)
	return w.b
}

func (w *writer) programHeader(p *core.Program) {
	switch {
	case p.NeedsX3():
		w.domain(X3ProgramDomain)
		w.typeNumbers = map[core.TypeKey]int{}
	case p.NeedsX2():
		w.domain(X2ProgramDomain)
		w.typeNumbers = map[core.TypeKey]int{}
	case core.CheckP1V0(p) == nil:
		w.domain(ProgramDomain)
		w.str(schemaName)
		w.version(schemaVersion)
		w.u8(0) // P1V0
	default:
		w.domain(X1ProgramDomain)
	}
	w.u32(uint32(p.Entry))
}

func (w *writer) function(f *core.Function) {
	w.u32(uint32(f.ID))
	writeList(w, f.Regions, func(r core.Region) { w.u32(uint32(r)) })
	writeList(w, f.Params, func(p core.Param) {
		w.local(p.Local)
		w.typ(p.Type)
	})
	writeList(w, f.Effects, func(fault core.Fault) {
		w.u8(errorEffectTag)
		w.u8(faultTags[fault])
	})
	w.typ(f.Result)
	w.block(&f.Body)
}

func (w *writer) local(l core.Local) { w.u32(uint32(l)) }

func (w *writer) block(b *core.Block) {
	for i := range b.Lets {
		let := &b.Lets[i]
		w.grow(64)
		w.u8(letTag)
		w.local(let.Local)
		w.typ(let.Type)
		w.rvalue(&let.Value)
	}
	switch e := &b.Exit; e.Kind {
	case core.If:
		w.u8(ifTag)
		w.operand(e.Args[0])
		w.block(&e.Arms[0].Body)
		w.block(&e.Arms[1].Body)
	case core.Case:
		w.u8(caseTag)
		w.operand(e.Args[0])
		writeList(w, e.Arms, func(arm core.Arm) {
			w.u32(arm.Constructor)
			writeList(w, arm.Bindings, w.local)
			w.block(&arm.Body)
		})
	case core.TailCall:
		w.u8(tailCallTag)
		w.u32(uint32(e.Callee))
		writeList(w, e.Args, w.operand)
	case core.Return:
		w.u8(returnTag)
		w.operand(e.Args[0])
	case core.Raise:
		w.u8(raiseTag)
		w.u8(faultTags[e.Fault])
		w.operand(e.Args[0])
	}
}

func (w *writer) rvalue(r *core.RValue) {
	if r.Kind == core.Constant {
		w.u8(constantTag)
		w.constant(r.Array)
		return
	}
	if r.Kind == core.Operate {
		w.u8(operateTag)
		w.str(r.Operation.String())
		writeList(w, r.Args, w.operand)
		return
	}
	w.u8(uint8(r.Kind))
	switch r.Kind {
	case core.Use:
		w.operand(r.Args[0])
		return
	case core.Project:
		w.operand(r.Args[0])
		w.u32(r.Index)
		return
	case core.Construct:
		w.constructedSum(r.Sum)
		w.u32(r.Index)
	case core.Apply:
		w.primitive(r.Primitive)
	case core.Call:
		w.u32(uint32(r.Callee))
	default:
	}
	writeList(w, r.Args, w.operand)
}

// constructedSum writes the sum of a Construct. In X2 that is a type, so that it can be a number.
func (w *writer) constructedSum(t *core.Type) {
	if w.typeNumbers != nil {
		w.typ(t)
	} else {
		w.sum(t)
	}
}

func (w *writer) primitive(p core.Primitive) {
	switch {
	case p < core.F64Add:
		w.u8(uint8(p / modes))
		w.u8(uint8(p % modes))
	case p.NeedsX1():
		w.u8(uint8(p-core.F64Mul) + firstX1Tag)
	default:
		w.u8(uint8(p - core.F64Add + core.F64Add/modes))
	}
}

func (w *writer) operand(o core.Operand) {
	if o.IsLocal() {
		w.u8(localTag)
		w.local(o.Local())
	} else {
		w.scalar(o.Value())
	}
}
