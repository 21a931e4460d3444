package canon

import "github.com/nauxflow/nauxflow/core"

// firstX1Tag is where X1's own tags start, in every numbered alternative, clear
// of those that NAUX uses.
const firstX1Tag = 32

// firstX2Tag is the same for X2.
const firstX2Tag = 64

const (
	tupleTypeTag = 6
	sumTypeTag   = 7
	arrayTypeTag = 8
	byteTypeTag  = firstX1Tag

	charTypeTag     = firstX2Tag
	bufferTypeTag   = firstX2Tag + 1
	foreignTypeTag  = firstX2Tag + 2
	numberedTypeTag = firstX2Tag + 3
)

var scalarTypes = [...]*core.Type{core.Unit, core.Bool, core.I64, core.F64}

// hasParts reports whether t is of a kind that an X2 program writes once, and then by number.
func hasParts(t *core.Type) bool {
	kind := t.Kind()
	return kind == core.KindTuple || kind == core.KindSum || kind == core.KindArray || kind == core.KindBuffer
}

func (w *writer) typ(t *core.Type) {
	if w.typeNumbers == nil || !hasParts(t) {
		w.spellType(t)
		return
	}
	if number, ok := w.typeNumbers[t.Key()]; ok {
		w.u8(numberedTypeTag)
		w.count(number)
		return
	}
	w.spellType(t)
	w.typeNumbers[t.Key()] = len(w.typeNumbers)
}

func (w *writer) spellType(t *core.Type) {
	switch t.Kind() {
	case core.KindChar:
		w.u8(charTypeTag)
	case core.KindBuffer:
		w.u8(bufferTypeTag)
		w.typ(t.Element())
	case core.KindForeign:
		w.u8(foreignTypeTag)
		w.u32(t.Number())
	case core.KindTuple:
		w.u8(tupleTypeTag)
		writeList(w, t.Fields(), w.typ)
	case core.KindSum:
		w.u8(sumTypeTag)
		w.sum(t)
	case core.KindArray:
		w.u8(arrayTypeTag)
		w.u32(uint32(t.Region()))
		w.u8(0) // read-only
		w.typ(t.Element())
	case core.KindByte:
		w.u8(byteTypeTag)
	default:
		w.u8(uint8(t.Kind()))
	}
}

func (w *writer) sum(t *core.Type) {
	w.str(t.Name())
	writeList(w, t.Constructors(), func(c core.Constructor) {
		w.str(c.Name)
		writeList(w, c.Fields, w.typ)
	})
}

func (r *reader) typ(depth int) *core.Type {
	if r.tooDeep("a type", depth) {
		return core.Unit
	}
	switch tag := r.u8(); {
	case int(tag) < len(scalarTypes):
		return scalarTypes[tag]
	case tag == tupleTypeTag:
		return r.shared(core.TupleOf(r.fields(depth)...))
	case tag == sumTypeTag:
		return r.sum(depth)
	case tag == arrayTypeTag:
		return r.arrayType(depth)
	case tag == byteTypeTag && r.x1:
		r.usedX1 = true
		return core.Byte
	case tag >= firstX2Tag && r.x2:
		r.usedX2 = true
		return r.typeOfX2(tag, depth)
	default:
		r.unknownTag("type tag", tag, 4, 5, 9, 10, 11)
		return core.Unit
	}
}

func (r *reader) typeOfX2(tag uint8, depth int) *core.Type {
	switch tag {
	case charTypeTag:
		return core.Char
	case bufferTypeTag:
		return r.shared(core.BufferOf(r.typ(depth + 1)))
	case foreignTypeTag:
		return core.ForeignOf(r.u32())
	case numberedTypeTag:
		number := uint64(r.u32())
		if number >= uint64(len(r.numbered)) {
			r.malformed("type %d is not yet defined", number)
			return core.Unit
		}
		r.tooDeep("a type", depth+r.numbered[number].Depth())
		return r.numbered[number]
	}
	r.malformed("%d is no type tag", tag)
	return core.Unit
}

func (r *reader) fields(depth int) []*core.Type {
	return readList(r, func() *core.Type { return r.typ(depth + 1) })
}

func (r *reader) sum(depth int) *core.Type {
	name := r.str()
	constructors := readList(r, func() core.Constructor {
		return core.Constructor{Name: r.str(), Fields: r.fields(depth)}
	})
	return r.shared(core.SumOf(name, constructors...))
}

func (r *reader) arrayType(depth int) *core.Type {
	region := core.Region(r.u32())
	if mutability := r.u8(); mutability != 0 {
		r.unknownTag("mutability", mutability, 1, 2)
	}
	start := r.at
	t := core.ArrayOf(r.typ(depth+1), region)
	if t.NeedsX1() && r.err == nil {
		r.usedX1 = true
		if !r.x1 {
			r.unsupported("an array with element type tag", r.b[start])
		}
	}
	return r.shared(t)
}

func (r *reader) shared(t *core.Type) *core.Type {
	if first := r.types[t.Key()]; first != nil {
		if r.numbersTypes {
			r.malformed("the type %s is written out twice", t)
		}
		return first
	}
	if r.numbersTypes {
		r.numbered = append(r.numbered, t)
	}
	if r.types == nil {
		r.types = map[core.TypeKey]*core.Type{}
	}
	r.types[t.Key()] = t
	return t
}
