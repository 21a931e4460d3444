package core

// A Linked function is a copy of a function that is ready to run from arrays:
// its id and every callee are positions in the program, and every local is a slot
// below Slots, the parameters first. Different arms share slots. It has the same
// nodes as the original, in the same order.
type Linked struct {
	Function
	Slots int
}

// Link resolves the functions and locals of a verified program. It returns the
// functions in order, and the position of the entry.
func Link(p *Program) (functions []Linked, entry int) {
	functions = make([]Linked, len(p.Functions))
	l := linker{program: p, slots: map[Local]Local{}}
	for i, f := range p.Functions {
		l.most = 0
		linked := *f
		linked.ID = FunctionID(i)
		linked.Params = make([]Param, len(f.Params))
		for j, param := range f.Params {
			linked.Params[j] = Param{l.bind(param.Local, j), param.Type}
		}
		linked.Body = l.block(&f.Body, len(f.Params))
		functions[i] = Linked{linked, l.most}
	}
	entry, _ = p.Index(p.Entry)
	return functions, entry
}

type linker struct {
	program *Program
	slots   map[Local]Local // never cleared: a verified function reads only what it has bound
	most    int
	spare   []Operand // operand lists are cut from here, to spare the allocator
}

func (l *linker) bind(local Local, slot int) Local {
	l.slots[local] = Local(slot)
	l.most = max(l.most, slot+1)
	return Local(slot)
}

func (l *linker) callee(id FunctionID) FunctionID {
	i, _ := l.program.Index(id)
	return FunctionID(i)
}

func (l *linker) operands(args []Operand) []Operand {
	if len(l.spare) < len(args) {
		l.spare = make([]Operand, max(len(args), 256))
	}
	linked := l.spare[:len(args):len(args)]
	l.spare = l.spare[len(args):]
	for i, arg := range args {
		if arg.isLocal {
			arg = Read(l.slots[arg.Local()])
		}
		linked[i] = arg
	}
	return linked
}

func (l *linker) block(b *Block, next int) Block {
	linked := Block{Lets: make([]Let, len(b.Lets)), Exit: b.Exit}
	for i, let := range b.Lets {
		let.Value.Args = l.operands(let.Value.Args)
		if let.Value.Kind == Call {
			let.Value.Callee = l.callee(let.Value.Callee)
		}
		let.Local = l.bind(let.Local, next)
		linked.Lets[i] = let
		next++
	}
	linked.Exit.Args = l.operands(b.Exit.Args)
	if b.Exit.Kind == TailCall {
		linked.Exit.Callee = l.callee(b.Exit.Callee)
	}
	linked.Exit.Arms = make([]Arm, len(b.Exit.Arms))
	for i := range b.Exit.Arms {
		arm := &b.Exit.Arms[i]
		bindings := make([]Local, len(arm.Bindings))
		for j, local := range arm.Bindings {
			bindings[j] = l.bind(local, next+j)
		}
		linked.Exit.Arms[i] = Arm{arm.Constructor, bindings, l.block(&arm.Body, next+len(bindings))}
	}
	return linked
}
