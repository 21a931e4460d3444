package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// This file does the operations of profile X3. It must be silent exactly where the checker is, and
// give each question the checker's answer.

func (r *run) operateOnHeap(let *core.Let, args []value) error {
	switch op := let.Value.Operation; op {
	case core.OpZero:
		r.fold(zeroReference)
	case core.OpWrap, core.OpField, core.OpElement:
		r.fold(r.reference(r.term().glue, slices.Clone(args[1:]), r.offers))
	case core.OpNew:
		return r.allocate(let, args)
	case core.OpLoad, core.OpStore:
		return r.access(let, args)
	case core.OpSame:
		r.compare(let, args)
	case core.OpRequire:
		return r.require(let, args)
	case core.OpForeignEffect:
		r.keepOperation(let, args)
	default:
		return r.answer(op, args)
	}
	return nil
}

// fold finishes the current Let, for which the residual has nothing to do.
func (r *run) fold(v value) {
	r.note(r.term(), canon.Folded)
	r.bind(v)
}

func truth(b bool) value { return value{known: core.BoolValue(b)} }

func (r *run) allocate(let *core.Let, args []value) error {
	count := args[1]
	if count.isKnown() && uint64(count.known.I64()) <= core.MaxBufferLength {
		r.fold(newObject(r.term().glue, uint32(count.known.I64())).reference)
		return nil
	}
	if err := r.promote(count, forSize); err != nil {
		return err
	}
	r.keepOperation(let, args)
	return nil
}

// access does a load or a store.
func (r *run) access(let *core.Let, args []value) error {
	target := args[1]
	switch {
	case !target.isPlace():
		if err := r.promote(indexInTheWay(target), forBuffer); err != nil {
			return err
		}
	case let.Value.Operation == core.OpLoad:
		r.fold(target.parts.object.load(target.parts.path, let.Type))
		return nil
	case r.store(target.parts.object, target.parts.path, args[2]):
		target.parts.path.store = r.term().glue
		r.fold(value{})
		return nil
	}
	r.keepOperation(let, args)
	return nil
}

// indexInTheWay returns the index that keeps a reference into a virtual object from being a place.
// If there is none, it returns a known value.
func indexInTheWay(v value) value {
	for v.isMadeBy(core.OpField) || v.isMadeBy(core.OpElement) {
		if v.field(0).isPlace() {
			return v.field(1)
		}
		v = v.field(0)
	}
	return value{}
}

func (r *run) compare(let *core.Let, args []value) {
	switch a, b := args[1], args[2]; {
	case a.isPlace() && b.isPlace():
		r.fold(truth(a.parts.object == b.parts.object && a.parts.path == b.parts.path))
	case a.isPlace() && !b.leadsToVirtual(), b.isPlace() && !a.leadsToVirtual():
		r.keepAlive(a)
		r.keepAlive(b)
		r.fold(truth(false))
	default:
		r.keepOperation(let, args)
	}
}

// keepAlive has the residual read each unknown in v. A claim leaves out what nothing reads, and for all that the
// checker could then tell, it might be a virtual object.
func (r *run) keepAlive(v value) {
	switch {
	case v.isUnknown() && !v.local.required:
		r.keep(&local{typ: v.local.typ, kind: core.Use, args: []operand{{local: v.local}}, required: true})
	case v.isReference():
		for _, field := range v.parts.fields {
			r.keepAlive(field)
		}
	}
}

func (r *run) require(let *core.Let, args []value) error {
	condition, details := args[1], args[2:]
	if condition.isKnown() && condition.known.Bool() {
		r.fold(value{})
		return nil
	}
	r.keepOperation(let, args)
	if !condition.isKnown() {
		return nil
	}
	r.raise(core.Panic, count(0))
	if len(details) > 0 && allKnown(details) { // they are a length and an index
		return r.giveUpRunawayIndex()
	}
	return nil
}

// answer does a question. What is unknown only through merging is first made known, if it can be.
func (r *run) answer(question *core.Operation, args []value) (err error) {
	switch question {
	case core.OpKind:
		err = r.promote(args[0], forData)
		r.fold(integer(kindOf(args[0])))
	case core.OpUnwrap:
		if kindOf(args[1]) != args[0].known.I64() {
			return notThatWrap(r.term())
		}
		r.fold(compound(r.block.Lets[r.let].Type, outline{}, args[1].parts.fields))
	case core.OpHolds:
		switch {
		case !args[0].isPlace():
			err = r.promote(indexInTheWay(args[0]), forBuffer)
		case args[0].parts.elements() > 1:
			err = r.promote(args[1], forBuffer)
		default: // the source asks about the number alone
			err = r.promote(args[1], forSize)
		}
		r.fold(truth(args[0].isPlace() && args[1].isKnown()))
	case core.OpKnown:
		err = r.promote(args[0], forData)
		r.fold(truth(args[0].isKnown()))
	default:
		if len(args) == 3 && args[2].isMerged() && isStaticNumber(args[2]) {
			err = r.promote(args[2], forOnlyArgument)
		}
		if err == nil {
			r.fold(truth(r.keepsCall(args)))
		}
	}
	return err
}

func kindOf(v value) int64 {
	if v.isMadeBy(core.OpWrap) || v.isMadeBy(core.OpZero) {
		return v.parts.glue.number
	}
	return core.KindOfOther
}

// needsBuilding reports whether the residual has to make a reference before it can give v to the host.
func needsBuilding(v value) bool { return v.isReference() && !v.isOpaque() && !v.isZero() }
