package gogen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// A Go function that may fail has one more result, its status. That is an error, or in an
// embedded program a bool that is true if it bailed.

func (p *program) statusType() string {
	if p.embedded {
		return "bool"
	}
	return "error"
}

func (p *program) success() string {
	if p.embedded {
		return "false"
	}
	return "nil"
}

// give returns a result from the Go function.
func (b *body) give(result []*atom) {
	if b.hasStatus(b.group) {
		b.leave(b.results(result), b.success())
	} else {
		b.leave(b.results(result))
	}
}

// raise ends the run with a fault.
func (b *body) raise(fault core.Fault) {
	switch {
	case !b.embedded:
		b.leave(b.zeroResults(), b.errors[fault.String()])
	case fault == core.Bail:
		b.leave(b.zeroResults(), "true")
	default:
		if runtimeErrors[fault] != "" {
			b.statement(fmt.Sprintf(runtimeErrors[fault], b.define("0", "int")[0].use()))
		}
		b.statement("panic(" + strconv.Quote(panicTexts[fault]) + ")")
	}
}

// runtimeErrors has Go that fails as a fault does, given a variable that is 0. So what a caller
// recovers is a runtime.Error. The panic that follows only tells the compiler that the path ends.
var runtimeErrors = map[core.Fault]string{
	core.Bounds:         "_ = []bool{}[%s]",
	core.DivisionByZero: "_ = 1 / %s",
}

var panicTexts = map[core.Fault]string{
	core.Overflow:       "integer overflow",
	core.Bounds:         "index or size out of range",
	core.DivisionByZero: "integer divide by zero",
	core.Panic:          "the specialized function panicked",
}

func (b *body) results(result []*atom) []string {
	if b.api != nil {
		return b.api.results(result)
	}
	return useAll(result)
}

func (b *body) zeroResults() []string {
	if b.api != nil {
		return b.api.zeroResults()
	}
	return useAll(b.zeros(b.resultOf(b.group)))
}

// leave prints a return. A part of a split loop also says that no other part is to follow.
func (b *body) leave(results []string, status ...string) {
	results = append(results, status...)
	if b.group.part > 0 {
		results = append(results, b.doorType(b.group.door)+"{}")
	}
	b.statement(strings.TrimSpace("return " + commas(results)))
}

// call prints a Go call of a Core function. status is nil if it cannot fail.
func (b *body) call(callee int, args []*atom, depth string) (result []*atom, status *atom) {
	g := b.groupOf[callee]
	name, texts := b.functionName(callee), useAll(args)
	if g.door != nil {
		name, texts = b.functionName(g.door.first), []string{b.doorArgument(callee, args)}
	}
	if b.countsDepth {
		texts = append(texts, depth)
	}
	result = b.define(name+"("+commas(texts)+")", b.resultTypes(g)...)
	if !b.hasStatus(g) {
		return result, nil
	}
	last := len(result) - 1
	return result[:last], result[last]
}

func (b *body) nestedCall(callee int, args []*atom) []*atom {
	result, status := b.call(callee, args, "depth+1")
	if status != nil {
		failed := status.use()
		if !b.embedded {
			failed += " != nil"
		}
		b.braces("if "+failed+" ", func() { b.leave(b.zeroResults(), status.use()) })
	}
	return result
}

func (b *body) tailCall(callee int, args []*atom) {
	g := b.groupOf[callee]
	switch {
	case g == b.group:
		b.jump(callee, args)
	case g.part > 0 && g.door == b.group.door:
		results := b.zeroResults()
		if b.hasStatus(g) {
			results = append(results, b.success())
		}
		b.statement("return " + commas(append(results, b.doorArgument(callee, args))))
	default:
		result, status := b.call(callee, args, "depth")
		if status == nil {
			b.give(result)
		} else {
			b.leave(b.results(result), status.use())
		}
	}
}

// deepestInPlace keeps a long chain of members from nesting ever deeper.
const deepestInPlace = 24

// jump goes to a member of the same group. One that is called only here is printed here.
func (b *body) jump(member int, args []*atom) {
	if len(b.callers[member]) == 1 && !b.printed[member] && b.indent <= deepestInPlace {
		b.member(member, args)
		return
	}
	target := b.target(member, args)
	b.assign(target.parameters, args)
	b.statement("goto " + target.label.use())
}

func (p *program) doorType(d *door) string { return p.functionName(d.first) + "Call" }

// doorArgument returns the struct that calls a member through its group's door.
func (p *program) doorArgument(member int, args []*atom) string {
	g := p.groupOf[member]
	fields := []string{fmt.Sprintf("to: %d", p.numbers[member])}
	if g.part > 0 {
		fields = append(fields, fmt.Sprintf("part: %d", g.part))
	}
	for i, field := range g.door.fieldsFor(p.parameterTypes(member)) {
		fields = append(fields, field+": "+args[i].use())
	}
	return p.doorType(g.door) + "{" + commas(fields) + "}"
}

// fieldsFor returns a field for each argument. The nth argument of a Go type always has the
// nth field of that type, so that the struct stays small however many members share it.
func (d *door) fieldsFor(goTypes []string) []string {
	if d.fields == nil {
		d.fields = map[string][]string{}
	}
	names, taken := make([]string, len(goTypes)), map[string]int{}
	for i, goType := range goTypes {
		if taken[goType] == len(d.fields[goType]) {
			d.fields[goType] = append(d.fields[goType], doorField(len(d.fieldTypes)))
			d.fieldTypes = append(d.fieldTypes, goType)
		}
		names[i] = d.fields[goType][taken[goType]]
		taken[goType]++
	}
	return names
}

func doorField(position int) string { return "a" + strconv.Itoa(position) }
