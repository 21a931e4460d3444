package gogen

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// A body writes the Go function for one group.
type body struct {
	*generator
	*bytes.Buffer
	group  *group
	indent int
	// params has the variables for each member's parameters.
	params    map[int][]string
	variables int

	// Of the member being written:
	current    *core.Function
	locals     map[core.Local]string
	localTypes map[core.Local]*core.Type
	reads      map[core.Local]int
}

func (b *body) line(parts ...string) {
	for range b.indent {
		b.WriteByte('\t')
	}
	for _, part := range parts {
		b.WriteString(part)
	}
	b.WriteByte('\n')
}

// braces writes a line that opens a block, then what is inside, and closes it.
func (b *body) braces(opening string, inside func()) {
	b.line(opening, "{")
	b.indent++
	inside()
	b.indent--
	b.line("}")
}

func (b *body) variable() string {
	b.variables++
	return "v" + strconv.Itoa(b.variables)
}

func (b *body) label(member int) string { return fmt.Sprintf("L%d", b.program.Functions[member].ID) }

func (b *body) function() {
	b.nameParams()
	first := b.group.members[0]
	params, declared := b.signature(), b.group.members[1:]
	results := b.types.name(b.program.Functions[first].Result)
	if b.group.exported {
		results = "(" + results + ", error)"
	} else if b.group.fallible {
		results = "(" + results + ", uint8)"
	}
	if len(b.group.entries) > 1 {
		declared = b.group.members
	}
	if b.line(); b.group.exported {
		b.WriteString(runComment)
	}
	b.braces(fmt.Sprintf("func %s(%s) %s ", b.group.name, strings.Join(params, ", "), results), func() {
		if b.current = b.program.Functions[first]; b.recursive {
			b.raiseIf("depth > "+strconv.Itoa(core.MaxCallDepth), "tooDeep")
		}
		for _, member := range declared {
			reads := b.readsOf(b.program.Functions[member])
			for i, param := range b.program.Functions[member].Params {
				if b.line("var ", b.params[member][i], " ", b.types.name(param.Type)); reads[param.Local] == 0 {
					b.line("_ = ", b.params[member][i])
				}
			}
		}
		b.dispatch()
		for _, member := range b.group.members {
			b.member(member)
		}
	})
}

func (b *body) nameParams() {
	names := newNamer()
	b.params = map[int][]string{}
	for _, member := range b.group.members {
		for i := range b.program.Functions[member].Params {
			name := b.given[[2]int{member, i}]
			if name == "" || member != b.group.members[0] {
				name = b.variable()
			}
			b.params[member] = append(b.params[member], names.take(name, name))
		}
	}
}

// signature returns the Go function's parameters. A group with several entries takes
// a struct that says which one is meant, and has room for the arguments of each.
func (b *body) signature() (params []string) {
	first := b.group.members[0]
	if len(b.group.entries) == 1 {
		for i, param := range b.program.Functions[first].Params {
			params = append(params, b.params[first][i]+" "+b.types.name(param.Type))
		}
	} else {
		fields := "to int\n"
		for _, entry := range b.group.entries {
			for i, param := range b.program.Functions[entry].Params {
				fields += entryField(entry, i) + " " + b.types.name(param.Type) + "\n"
			}
		}
		fmt.Fprintf(&b.types.declarations, "\ntype %sCall struct {\n%s}\n", b.group.name, fields)
		params = []string{"call " + b.group.name + "Call"}
	}
	if b.recursive {
		params = append(params, "depth int")
	}
	return params
}

func (b *body) dispatch() {
	if len(b.group.entries) == 1 {
		return
	}
	for _, entry := range b.group.entries {
		args := make([]string, len(b.params[entry]))
		for i := range args {
			args[i] = "call." + entryField(entry, i)
		}
		b.braces(fmt.Sprintf("if call.to == %d ", entry), func() { b.jump(entry, args) })
	}
}

func (b *body) jump(to int, args []string) {
	var targets, values []string
	for i, param := range b.params[to] {
		if param != args[i] {
			targets, values = append(targets, param), append(values, args[i])
		}
	}
	if len(targets) > 0 {
		b.line(strings.Join(targets, ", "), " = ", strings.Join(values, ", "))
	}
	b.line("goto ", b.label(to))
}

func (b *body) member(member int) {
	f := b.program.Functions[member]
	b.current, b.localTypes, b.reads = f, f.LocalTypes(), b.readsOf(f)
	b.locals = map[core.Local]string{}
	for i, param := range f.Params {
		b.locals[param.Local] = b.params[member][i]
	}
	if b.jumpedTo[member] {
		b.WriteString(b.label(member) + ":\n")
	}
	if member == b.group.members[0] && len(b.group.entries) == 1 {
		b.assertLengths(member)
	}
	if len(b.group.members) == 1 {
		b.block(&f.Body)
	} else {
		b.braces("", func() { b.block(&f.Body) }) // or a goto would pass over its variables
	}
}

// assertLengths tells the Go compiler once what callers have checked, so that it need
// not check each read.
func (b *body) assertLengths(member int) {
	for i, least := range b.least[member] {
		if param := b.current.Params[i].Local; least > 0 && b.reads[param] > 1 {
			b.line("_ = ", b.locals[param], "[", strconv.FormatInt(least-1, 10), "]")
		}
	}
}

// readsOf counts the reads of each local, but for those by Lets that can be dropped.
// Go refuses a variable that nothing reads.
func (b *body) readsOf(f *core.Function) map[core.Local]int {
	reads := map[core.Local]int{}
	count := func(args []core.Operand) {
		for _, arg := range args {
			if arg.IsLocal() {
				reads[arg.Local()]++
			}
		}
	}
	for _, block := range slices.Backward(slices.Collect(f.Body.Blocks())) {
		count(block.Exit.Args)
		for i := range slices.Backward(block.Lets) {
			if let := &block.Lets[i]; reads[let.Local] > 0 || b.hasEffect(let) {
				count(let.Value.Args)
			}
		}
	}
	return reads
}

func (b *body) operand(o core.Operand) string {
	if o.IsLocal() {
		return b.locals[o.Local()]
	}
	return literal(o.Value())
}

func (b *body) operands(args []core.Operand) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = b.operand(arg)
	}
	return texts
}

// raiseIf writes a return with a fault.
func (b *body) raiseIf(condition, fault string) {
	if b.group.exported {
		fault = cmp.Or(map[string]string{"bounds": "ErrBounds"}[fault], "faults[fault]")
	}
	b.braces("if "+condition+" ", func() { b.line("return ", b.types.zero(b.current.Result), ", ", fault) })
}

func (b *body) bind(l core.Local) string {
	if b.locals[l] = "_"; b.reads[l] > 0 {
		b.locals[l] = b.variable()
	}
	return b.locals[l]
}

func (b *body) lets(block *core.Block) {
	for i := range block.Lets {
		let := &block.Lets[i]
		switch {
		case let.Value.Kind == core.Call:
			b.nestedCall(let)
		case b.hasEffect(let):
			b.partial(let)
		case b.reads[let.Local] == 0:
		case i == len(block.Lets)-1 && let.Value.Kind == core.Apply && b.reads[let.Local] == 1 &&
			block.Exit.Kind != core.TailCall && block.Exit.Args[0] == core.Read(let.Local):
			b.locals[let.Local] = b.rvalue(let)
		default:
			value := b.rvalue(let)
			b.line(b.bind(let.Local), " := ", value)
		}
	}
}

func (b *body) block(block *core.Block) {
	b.lets(block)
	switch exit := &block.Exit; exit.Kind {
	case core.Return:
		b.give(b.operand(exit.Args[0]))
	case core.TailCall:
		b.tailCall(exit)
	case core.If:
		b.branch(exit)
	case core.Case:
		b.match(exit)
	}
}

func (b *body) give(value string) {
	if b.group.exported {
		value += ", nil"
	} else if b.group.fallible {
		value += ", 0"
	}
	b.line("return ", value)
}

func (b *body) rvalue(let *core.Let) string {
	switch r := &let.Value; r.Kind {
	case core.Use:
		return b.typed(r.Args[0])
	case core.Project:
		return b.operand(r.Args[0]) + "." + b.types.of(b.localTypes[r.Args[0].Local()]).fields[0][r.Index]
	case core.Tuple, core.Construct:
		s := b.types.of(let.Type)
		fields := b.operands(r.Args)
		if r.Kind == core.Construct {
			for i, name := range s.fields[r.Index] {
				fields[i] = name + ": " + fields[i]
			}
			fields = slices.Insert(fields, 0, "Tag: "+s.tags[r.Index])
		}
		return s.name + "{" + strings.Join(fields, ", ") + "}"
	case core.Constant:
		return b.table(r.Array)
	default:
		return b.total(r)
	}
}

// callee returns a function's position. An array that it is passed lends it its name.
func (b *body) callee(id core.FunctionID, args []core.Operand) (position int, texts []string) {
	position, _ = b.program.Index(id)
	texts = b.operands(args)
	for i, arg := range args {
		if key := [2]int{position, i}; b.given[key] == "" && isFree(texts[i]) && arg.IsLocal() && b.localTypes[arg.Local()].Kind() == core.KindArray {
			b.given[key] = texts[i]
		}
	}
	return position, texts
}

func (b *body) nestedCall(let *core.Let) {
	callee, args := b.callee(let.Value.Callee, let.Value.Args)
	call := b.call(callee, args, "depth+1")
	switch result := b.bind(let.Local); {
	case b.groupOf[callee].fallible && result == "_":
		b.raiseIf("_, fault := "+call+"; fault != 0", "fault")
	case b.groupOf[callee].fallible:
		b.line(result, ", fault := ", call)
		b.raiseIf("fault != 0", "fault")
	case result == "_":
		b.line(call)
	default:
		b.line(result, " := ", call)
	}
}

func (b *body) tailCall(e *core.Exit) {
	switch callee, args := b.callee(e.Callee, e.Args); {
	case b.groupOf[callee] == b.group:
		b.jump(callee, args)
	case b.groupOf[callee].fallible && b.group.exported:
		b.line("result, fault := ", b.call(callee, args, "depth"))
		b.line("return result, faults[fault]")
	case b.groupOf[callee].fallible:
		b.line("return ", b.call(callee, args, "depth"))
	default:
		b.give(b.call(callee, args, "depth"))
	}
}
