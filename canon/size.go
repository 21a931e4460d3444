package canon

import "github.com/nauxflow/nauxflow/core"

// ProgramFits reports whether p encodes to at most limit bytes. Types are
// written out at every use, so a small tree can have a vast encoding, which
// ProgramFits never builds.
func ProgramFits(p *core.Program, limit uint64) bool {
	if p.NeedsX2() { // which writes each type once
		return uint64(len(EncodeProgram(p))) <= limit
	}
	w := &writer{}
	w.programHeader(p)
	size := uint64(len(w.b)) + 4
	sizes := map[*core.Type]uint64{}
	typ := func(t *core.Type) uint64 {
		if t.IsScalar() {
			return 1
		}
		if sizes[t] == 0 && size <= limit {
			sizes[t] = typeSize(t, limit)
		}
		return sizes[t]
	}
	for _, f := range p.Functions {
		size += uint64(16+4*len(f.Regions)+2*len(f.Effects)) + typ(f.Result)
		for _, param := range f.Params {
			size += 4 + typ(param.Type)
		}
		for b := range f.Body.Blocks() {
			for i := range b.Lets {
				size += 5 + typ(b.Lets[i].Type) + rvalueSize(w, &b.Lets[i].Value, typ)
			}
			size += exitSize(w, &b.Exit)
		}
	}
	return size <= limit
}

func rvalueSize(w *writer, r *core.RValue, typ func(*core.Type) uint64) uint64 {
	switch r.Kind {
	case core.Constant:
		if _, isNew := w.constants.add(r.Array); isNew {
			return 5 + valueSize(arrayOf(r.Array), 0)
		}
		return 5
	case core.Construct:
		return typ(r.Sum) + 8 + operandsSize(w, r.Args)
	default:
		w.b = w.b[:0]
		w.rvalue(r)
		return uint64(len(w.b))
	}
}

func exitSize(w *writer, e *core.Exit) uint64 {
	size := 1 + operandsSize(w, e.Args)
	switch e.Kind {
	case core.TailCall:
		size += 8
	case core.Case:
		size += 4
		for i := range e.Arms {
			size += uint64(8 + 4*len(e.Arms[i].Bindings))
		}
	default:
	}
	return size
}

func operandsSize(w *writer, operands []core.Operand) uint64 {
	w.b = w.b[:0]
	for _, o := range operands {
		w.operand(o)
	}
	return uint64(len(w.b))
}

// typeSize returns the length of t's encoding, or some number above limit.
func typeSize(t *core.Type, limit uint64) uint64 {
	if uint64(t.Size()) > limit {
		return limit + 1
	}
	list := func(types []*core.Type) uint64 {
		size := uint64(4)
		for _, t := range types {
			size += typeSize(t, limit)
		}
		return size
	}
	switch t.Kind() {
	case core.KindTuple:
		return 1 + list(t.Fields())
	case core.KindSum:
		size := uint64(9 + len(t.Name()))
		for _, c := range t.Constructors() {
			size += uint64(4+len(c.Name)) + list(c.Fields)
		}
		return size
	case core.KindArray:
		return 6 + typeSize(t.Element(), limit)
	case core.KindBuffer:
		return 1 + typeSize(t.Element(), limit)
	case core.KindForeign:
		return 5
	default:
		return 1
	}
}

// ValueSize returns the length of v's encoding if that is at most limit, and
// otherwise some number above limit. A value whose parts are shared can have a
// vast encoding: ValueSize takes time in proportion to limit at most.
func ValueSize(v Value, limit uint64) uint64 {
	size := valueSize(v, limit)
	if size > limit {
		return size
	}
	return size + uint64(len(valueDomain(v))) + 1
}

func valueSize(v Value, limit uint64) uint64 {
	var size uint64
	switch v := v.(type) {
	case Unit:
		return 1
	case Bool:
		return 2
	case I64, F64:
		return 9
	case ArrayF64:
		return 5 + 8*uint64(len(v))
	case ArrayI64:
		return 5 + 8*uint64(len(v))
	case ArrayByte:
		return 5 + uint64(len(v))
	case ArrayChar:
		return 5 + uint64(len(v))
	case Tuple, Buffer:
		size = 5
	case Sum:
		size = 8 + typeSize(v.Type, limit)
	}
	for _, field := range fieldsOf(v) {
		if size > limit {
			break
		}
		size += valueSize(field, limit-size)
	}
	return size
}
