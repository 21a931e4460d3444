package canon

import "github.com/nauxflow/nauxflow/core"

// NamesDomain opens the names of a program.
const NamesDomain Domain = ownPrefix + "names:v1"

// EncodeNames returns the encoding of n. Shapes are written once each, in a table,
// and named by position from 1; 0 is the nil shape.
func EncodeNames(n *core.Names) []byte {
	table := shapeTable{numbers: map[*core.Shape]uint32{}, byBytes: map[string]uint32{}}
	body := &writer{}
	writeList(body, n.Functions, func(f core.FunctionNames) {
		body.u32(uint32(f.ID))
		body.str(f.Name)
		body.span(f.Span)
		writeList(body, f.Locals, func(l core.LocalName) {
			body.local(l.Local)
			body.str(l.Name)
			body.span(l.Span)
		})
		writeList(body, f.Params, func(s *core.Shape) { body.u32(table.number(s)) })
		body.u32(table.number(f.Result))
		writeList(body, f.Nodes, body.span)
	})
	w := newWriter(NamesDomain)
	w.str(n.Title)
	w.str(n.File)
	w.str(n.Text)
	w.u32(uint32(n.Entry))
	writeList(w, n.Dynamic, w.u32)
	w.count(len(table.byBytes))
	w.b = append(append(w.b, table.entries...), body.b...)
	return w.b
}

func (w *writer) span(s core.Span) {
	w.u32(s.Start)
	w.u32(s.End)
}

type shapeTable struct {
	numbers map[*core.Shape]uint32
	byBytes map[string]uint32
	entries []byte
}

func (t *shapeTable) number(s *core.Shape) uint32 {
	if s == nil || t.numbers[s] != 0 {
		return t.numbers[s]
	}
	w := &writer{}
	w.str(s.Name)
	writeList(w, s.Fields, w.str)
	writeList(w, s.Parts, func(part *core.Shape) { w.u32(t.number(part)) })
	if t.byBytes[string(w.b)] == 0 {
		t.byBytes[string(w.b)] = uint32(len(t.byBytes) + 1)
		t.entries = append(t.entries, w.b...)
	}
	t.numbers[s] = t.byBytes[string(w.b)]
	return t.numbers[s]
}

// DecodeNames reads names. Every span lies within the text, but nothing says that
// they describe any one program.
func DecodeNames(b []byte) (*core.Names, error) {
	r := newReader(b, NamesDomain)
	n := &core.Names{
		Title: r.str(), File: r.str(), Text: r.str(), Entry: core.FunctionID(r.u32()), Dynamic: readList(r, r.u32),
	}
	shape := r.shapes()
	span := func() core.Span {
		s := core.Span{Start: r.u32(), End: r.u32()}
		if s.Start > s.End || uint64(s.End) > uint64(len(n.Text)) {
			r.malformed("a span lies outside the text")
		}
		return s
	}
	local := func() core.LocalName { return core.LocalName{Local: r.local(), Name: r.str(), Span: span()} }
	n.Functions = readList(r, func() core.FunctionNames {
		return core.FunctionNames{
			ID: core.FunctionID(r.u32()), Name: r.str(), Span: span(),
			Locals: readList(r, local),
			Params: readList(r, shape), Result: shape(), Nodes: readList(r, span),
		}
	})
	// Only one table is canonical: that of the shapes in use, in order of use.
	if r.finish() == nil && string(EncodeNames(n)) != string(b) {
		r.malformed("the table of shapes is not canonical")
	}
	return decoded(r, n)
}

// shapes reads the table of shapes, and returns a reader of references to it.
func (r *reader) shapes() func() *core.Shape {
	shapes, depths := []*core.Shape{nil}, []int{0}
	deepest := 0
	reference := func() *core.Shape {
		number := uint64(r.u32())
		if number >= uint64(len(shapes)) {
			r.malformed("shape %d is not yet defined", number)
			return nil
		}
		deepest = max(deepest, depths[number])
		return shapes[number]
	}
	readList(r, func() struct{} {
		deepest = 0
		s := &core.Shape{Name: r.str(), Fields: readList(r, r.str), Parts: readList(r, reference)}
		shapes, depths = append(shapes, s), append(depths, deepest+1)
		r.tooDeep("a shape", deepest/2) // a sum takes two levels of shape
		return struct{}{}
	})
	return reference
}
