package gogen

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// A body prints the Go function of one group.
type body struct {
	*program
	code
	group *group
	// api is set in the exported function of a program that is not embedded.
	api *api
	// printed has the members that have been printed, and targets those that have a label.
	printed map[int]bool
	targets map[int]*target
	// shared has the targets' parameters. They are declared at the top, where no goto passes over them.
	shared []*atom
	// sharedOfType counts them by the digits of their Go type.
	sharedOfType map[uint64]int
}

// A target is where a goto leads.
type target struct {
	label      *atom
	parameters []*atom
}

func (p *program) newBody(g *group) *body {
	start := code{indent: 1, directive: p.startDirective(), inScope: namer{}, stem: "v0"}
	return &body{
		program: p, code: start, group: g,
		printed: map[int]bool{}, targets: map[int]*target{}, sharedOfType: map[uint64]int{},
	}
}

// target returns a member's target. A goto sets all of its parameters at once, so any distinct
// variables of the whole function will do. It takes those that its first caller passes, where it
// can, and then a value that is only handed on needs no assignment.
func (b *body) target(member int, args []*atom) *target {
	if b.targets[member] != nil {
		return b.targets[member]
	}
	var parameters []*atom
	taken, earlier := map[*atom]bool{}, len(b.shared)
	for i, goType := range b.parameterTypes(member) {
		if args != nil && args[i].functionWide && !taken[args[i]] {
			taken[args[i]] = true
			parameters = append(parameters, args[i])
			continue
		}
		name := b.sharedName(member, len(b.shared)-earlier, goType)
		variable := &atom{text: name, goType: goType, functionWide: true}
		parameters, b.shared = append(parameters, variable), append(b.shared, variable)
	}
	b.targets[member] = b.newTarget(member, parameters)
	return b.targets[member]
}

func (b *body) newTarget(member int, parameters []*atom) *target {
	return &target{&atom{text: fmt.Sprintf("L%d", b.numbers[member])}, parameters}
}

// member prints a Core function's body, given the atoms of its parameters.
func (b *body) member(member int, args []*atom) {
	b.printed[member] = true
	f, locals := b.core.Functions[member], frame{}
	for _, param := range f.Params {
		count := len(b.goTypes(param.Type))
		locals[param.Local], args = value{param.Type, args[:count]}, args[count:]
	}
	b.block(locals, &f.Body)
}

// labelled prints a member under its label.
func (b *body) labelled(member int) {
	target := b.target(member, nil)
	b.add(labelLine, []*atom{target.label}, "")
	b.placeAt(b.exitLines[&b.core.Functions[member].Body.Exit])
	b.scoped(func() { b.member(member, target.parameters) })
}

// scoped prints braces around a member, unless it is alone, so that no goto passes over its variables.
func (b *body) scoped(inside func()) {
	if len(b.group.members) > 1 {
		b.braces("", inside)
	} else {
		inside()
	}
}

// A printedBody says where a Go function is among a file's bodies, and at which byte its statements start.
type printedBody struct{ number, start int }

// section returns the one that the program's Go functions are in.
func (p *program) section() *[][]byte {
	if p.hasLines() {
		return &p.placed
	}
	return &p.bodies
}

// finish prints the members that remain, and then writes out the whole Go function.
func (b *body) finish(comment, name, signature string) printedBody {
	for _, member := range b.group.members {
		if !b.printed[member] {
			b.labelled(member)
		}
	}
	header := "func " + name + signature
	if b.hasLines() {
		comment += b.startDirective() + "\n"
	}
	out := bytes.NewBufferString("\n" + comment + header + " {\n")
	printed := printedBody{len(*b.section()), out.Len()}
	for _, variable := range b.shared {
		if variable.read {
			fmt.Fprintf(out, "\tvar %s %s\n", variable.text, variable.goType)
		}
	}
	b.writeTo(out)
	out.WriteString("}\n")
	*b.section() = append(*b.section(), bytes.Clone(out.Bytes()))
	b.outline(name, header)
	return printed
}

// parameters returns variables for a Go function's parameters, and their declarations.
func (b *body) parameters(goTypes []string) (variables []*atom, declarations []string) {
	for i, goType := range goTypes {
		variable := &atom{text: b.inScope.take(fmt.Sprint("v", i+1)), goType: goType, functionWide: true}
		variables = append(variables, variable)
		declarations = append(declarations, variable.use()+" "+variable.goType)
	}
	return variables, declarations
}

// printAll prints the function that the program is called by, given the atoms of its arguments, and then the rest.
func (b *body) printAll(comment, name, signature string, args []*atom) {
	b.numberFunctions()
	if b.countsDepth {
		b.statement("const depth = 0")
	}
	b.scoped(func() { b.tailCall(b.position(b.core.Entry), args) })
	outer := b.finish(comment, name, signature)
	for _, g := range b.groups[1:] {
		b.printGroup(g)
	}
	b.fillTablesFirst(outer)
}

// printGroup prints any group but the outer one.
func (p *program) printGroup(g *group) {
	b := p.newBody(g)
	if p.countsDepth {
		b.braces(fmt.Sprintf("if depth > %d ", p.callLimit), func() {
			b.leave(b.zeroResults(), p.errors[tooDeep])
		})
	}
	if g.door == nil {
		entry := g.entries[0]
		variables, declarations := b.parameters(p.parameterTypes(entry))
		b.targets[entry] = b.newTarget(entry, variables)
		b.labelled(entry)
		b.finishPrivate(p.functionName(entry), declarations, p.resultTypes(g))
		return
	}
	b.dispatch()
	name, results := p.functionName(g.door.first), p.resultTypes(g)
	if g.part > 0 {
		name, results = p.partName(g), append(results, p.doorType(g.door))
	}
	b.finishPrivate(name, []string{"call " + p.doorType(g.door)}, results)
	if g.part == len(g.door.parts) {
		p.printDoor(g)
	}
}

// dispatch goes to the entry that a door's struct names.
func (b *body) dispatch() {
	b.statement("switch call.to {")
	for i, entry := range b.group.entries {
		if i < len(b.group.entries)-1 {
			b.statement(fmt.Sprintf("case %d:", b.numbers[entry]))
		} else {
			b.statement("default:")
		}
		goTypes := b.parameterTypes(entry)
		var args []*atom
		for j, field := range b.group.door.fieldsFor(goTypes) {
			args = append(args, &atom{text: "call." + field, goType: goTypes[j]})
		}
		b.indented(func() { b.jump(entry, args) })
	}
	b.statement("}")
}

// printDoor follows a door's last group, when every entry has its fields. It declares the struct,
// and for a split loop prints the function that runs the parts.
func (p *program) printDoor(last *group) {
	d := last.door
	fmt.Fprintf(&p.declarations, "\ntype %s struct {\nto int\n", p.doorType(d))
	if last.part > 0 {
		p.declarations.WriteString("part int\n")
	}
	for i, goType := range d.fieldTypes {
		fmt.Fprintf(&p.declarations, "%s %s\n", doorField(i), goType)
	}
	p.declarations.WriteString("}\n")
	if last.part == 0 {
		return
	}

	b := p.newBody(&group{})
	results, declarations := b.parameters(p.resultTypes(last))
	args := "call"
	if p.countsDepth {
		args += ", depth"
	}
	b.braces("for call.part != 0 ", func() {
		b.statement("switch call.part {")
		for _, part := range d.parts {
			b.statement(fmt.Sprintf("case %d:", part.part))
			b.indented(func() {
				b.statement(commas(append(useAll(results), "call")) + " = " + p.partName(part) + "(" + args + ")")
			})
		}
		b.statement("}")
	})
	b.statement("return")
	b.finishPrivate(p.functionName(d.first), []string{"call " + p.doorType(d)}, declarations)
}

func (p *program) partName(g *group) string {
	return fmt.Sprintf("%sPart%d", p.functionName(g.door.first), g.part)
}

func (b *body) finishPrivate(name string, parameters, results []string) {
	if b.countsDepth {
		parameters = append(parameters, "depth int")
	}
	b.finish("", name, signature(parameters, results))
}

// signature returns what follows a function's name.
func signature(parameters, results []string) string {
	text := "(" + commas(parameters) + ")"
	switch {
	case len(results) == 0:
		return text
	case len(results) == 1 && !strings.Contains(results[0], " "):
		return text + " " + results[0]
	}
	return text + " (" + commas(results) + ")"
}

func (p *program) parameterTypes(function int) []string {
	var goTypes []string
	for _, param := range p.core.Functions[function].Params {
		goTypes = append(goTypes, p.goTypes(param.Type)...)
	}
	return goTypes
}

// leader returns the function whose result and faults are those of a whole group. The verifier
// has checked that whatever it tail-calls has the same result, and no other faults.
func (p *program) leader(g *group) *core.Function {
	if g == p.groups[0] {
		return p.core.Function(p.core.Entry)
	}
	return p.core.Functions[g.members[0]]
}

func (p *program) resultOf(g *group) *core.Type { return p.leader(g).Result }

func (p *program) hasStatus(g *group) bool {
	switch {
	case g == p.groups[0] || p.countsDepth:
		return true
	case p.embedded:
		return slices.Contains(p.leader(g).Effects, core.Bail)
	}
	return len(p.leader(g).Effects) > 0
}

func (p *program) resultTypes(g *group) []string {
	goTypes := slices.Clone(p.goTypes(p.resultOf(g)))
	if p.hasStatus(g) {
		goTypes = append(goTypes, p.statusType())
	}
	return goTypes
}
