package core

// A Glue is how a program calls one function of its host language.
type Glue struct {
	Operation *Operation
	// Params are the types of the operands after the number.
	Params []*Type
	Result *Type
	// Length is the literal of an [OpField].
	Length int64
}

// Glues returns the first call in a verified program of each function of its host language, by number.
func (p *Program) Glues() map[int64]Glue {
	glues := map[int64]Glue{}
	for _, f := range p.Functions {
		var locals map[Local]*Type
		for b := range f.Body.Blocks() {
			for i := range b.Lets {
				r := &b.Lets[i].Value
				if r.Kind != Operate || !r.Operation.namesGlue || glues[r.Args[0].Value().I64()].Operation != nil {
					continue
				}
				if locals == nil {
					locals = f.LocalTypes()
				}
				glues[r.Args[0].Value().I64()] = GlueOf(&b.Lets[i], locals)
			}
		}
	}
	return glues
}

// GlueOf describes a Let whose operation names glue, given the types of its function's locals.
func GlueOf(let *Let, locals map[Local]*Type) Glue {
	r := &let.Value
	glue := Glue{Operation: r.Operation, Result: let.Type}
	for _, arg := range r.Args[1:] {
		if arg.isLocal {
			glue.Params = append(glue.Params, locals[arg.Local()])
		} else {
			glue.Params = append(glue.Params, arg.Value().ScalarType())
		}
	}
	if r.Operation == OpField {
		glue.Length = r.Args[2].Value().I64()
	}
	return glue
}
