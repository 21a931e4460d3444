package gogen

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// A program prints one Core program.
type program struct {
	*function
	*placement
	core     *core.Program
	names    *core.Names
	identity canon.Hash
	// prefix starts each name that is private to the program.
	prefix string
	// embedded says that the program came from Go, and so panics where another returns an error.
	embedded bool
	// countsDepth says that each Go function takes the depth of its call, up to callLimit.
	countsDepth bool
	callLimit   int

	layouts map[core.TypeKey]*layout
	tableOf map[table]string
	// narrowable has the constants that may have a narrower type.
	narrowable map[*core.Let]bool
	// encodedTables has the tables that it must make sure of on entry.
	encodedTables map[string]bool
	// glueUses has the types and functions that the glue has to declare.
	glueUses map[glueUse]bool
	// firstGlue is the glue's first file, if there is glue.
	firstGlue *glue

	// numbers has, by position, what each function is called in a label or a name.
	numbers     []uint64
	glueHashes  map[string]uint64
	glueNames   map[glueUse]string
	takenByGlue namer

	lines gofile.Lines
	// letLines and exitLines have the directive of each term, or "".
	letLines  map[*core.Let]string
	exitLines map[*core.Exit]string
}

// decodeProgram verifies a program. Every form relies on that.
func decodeProgram(given gofile.Program) (*program, error) {
	verified, err := canon.DecodeVerified(given.Core)
	if err != nil {
		return nil, layer.Place("residual", err)
	}
	if slices.ContainsFunc(verified.Functions, func(f *core.Function) bool { return hasLet(f, isQuestion) }) {
		return nil, diag.New(core.UnsupportedProfileFeature, "the program asks what is known ahead of time").
			In("residual").Try("specialize it first: only a residual of profile X3 can be printed")
	}
	names := &core.Names{}
	if given.Names != nil {
		if names, err = canon.DecodeNames(given.Names); err != nil {
			return nil, layer.Place("names", err)
		}
	}
	p := &program{
		placement: place(verified), core: verified, names: names, identity: canon.HashOf(given.Core),
		embedded: given.Glue != nil || usesForeign(verified), callLimit: verified.CallLimit(),
		layouts: map[core.TypeKey]*layout{}, tableOf: map[table]string{}, encodedTables: map[string]bool{},
		glueUses: map[glueUse]bool{}, glueHashes: map[string]uint64{}, glueNames: map[glueUse]string{},
		takenByGlue: namer{},
		lines:       given.Lines, letLines: map[*core.Let]string{}, exitLines: map[*core.Exit]string{},
	}
	p.countsDepth = p.recursive && !p.embedded
	return p, nil
}

func isQuestion(let *core.Let) bool {
	return let.Value.Kind == core.Operate && let.Value.Operation.IsQuestion()
}

func usesForeign(p *core.Program) bool {
	isForeign := func(let *core.Let) bool {
		return let.Type.HasForeign() || let.Value.Kind == core.Operate && let.Value.Operation.IsForeign()
	}
	return slices.ContainsFunc(p.Functions, func(f *core.Function) bool {
		takesForeign := slices.ContainsFunc(f.Params, func(param core.Param) bool { return param.Type.HasForeign() })
		return takesForeign || f.Result.HasForeign() || hasLet(f, isForeign)
	})
}

func (p *program) position(id core.FunctionID) int {
	position, _ := p.core.Index(id)
	return position
}

func (p *program) functionName(position int) string {
	return fmt.Sprintf("%sf%d", p.prefix, p.numbers[position])
}

func (p *program) mayRaise(fault core.Fault) bool {
	return slices.Contains(p.core.Function(p.core.Entry).Effects, fault)
}

// printExported prints the program as a function with the user's types, and returns its signature.
func (p *program) printExported(name, comment string) string {
	p.declareErrors()
	b := p.newBody(p.groups[0])
	b.api = p.newAPI()
	b.printAll(comment, name, b.api.signature, b.api.arguments())
	return b.api.signature
}

// printEmbedded prints the program as the function that its glue calls.
func (p *program) printEmbedded() {
	blankUnread(p.core)
	p.findDirectives()
	p.narrowable = narrowable(p.core)
	b := p.newBody(p.groups[0])
	args, declarations := b.parameters(p.parameterTypes(p.position(p.core.Entry)))
	b.printAll("", p.prefix+"run", signature(declarations, p.resultTypes(b.group)), args)
}
