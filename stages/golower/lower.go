package golower

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
)

// unsupportedEntry is the code of a refusal to lower an entry at all.
const unsupportedEntry diag.Code = "UnsupportedEntry"

func unreadable(err error) error {
	return diag.New(canon.Malformed, "%v", err).In("request")
}

func lowerRequest(request *goinput.Request) (*golowered.Result, error) {
	program, err := newSource(request)
	if err != nil {
		return nil, unreadable(err)
	}
	result := &golowered.Result{}
	for i := range request.Specializations {
		lowered, err := lowerSpecialization(program, &request.Specializations[i])
		refusal := diag.From(err)
		switch {
		case refusal != nil:
			lowered = &golowered.Specialization{Refusal: refusal}
		case err != nil:
			return nil, err
		}
		result.Specializations = append(result.Specializations, *lowered)
	}
	return result, nil
}

// A job is one specialization to lower.
type job struct {
	*source
	wanted *goinput.Specialization
	entry  *ssa.Function
	heaps  []*goinput.Heap // one for each instance

	// sharing and makings remember the answers of sharesStaticMemory and makingOf.
	sharing map[*types.Var]bool
	makings map[*ssa.Function]constancy.Making

	// The lowering starts with the cheapest way to hold each piece of memory. When it
	// meets a use that needs a more general way, it notes that here and starts again.
	pooled     map[ssa.Instruction]bool // allocations of which several are alive at once
	notViewed  map[origin]bool          // slices that cannot be views
	hostArrays map[*core.Type]bool      // the types of array that no slice of the caller's can be
}

// A lowering is one attempt at a job. What it holds only grows from pass to pass.
type lowering struct {
	*job
	glue     *glue
	statics  *statics
	routines map[*ssa.Function]*routine
	sites    map[ssa.Instruction]*site
	variants map[kind]*variant
	// written lists the entry's slices through which the caller's memory is written.
	written map[origin]bool

	// grew says that the pass under way has learned something, so it is not the last.
	grew  bool
	draft *draft
}

func lowerSpecialization(program *source, wanted *goinput.Specialization) (*golowered.Specialization, error) {
	j := &job{
		source:     program,
		wanted:     wanted,
		entry:      program.ssa.Package(program.Target().Types).Func(wanted.Entry),
		pooled:     map[ssa.Instruction]bool{},
		notViewed:  map[origin]bool{},
		hostArrays: map[*core.Type]bool{},

		makings: map[*ssa.Function]constancy.Making{},
	}
	if err := j.checkEntry(); err != nil {
		return nil, err
	}
	if err := j.checkConstructors(); err != nil {
		return nil, err
	}
	for i := range wanted.Instances {
		heap, err := program.Open(&wanted.Instances[i].Snapshot)
		if err != nil {
			return nil, unreadable(err)
		}
		j.heaps = append(j.heaps, heap)
	}
	for {
		l := j.newLowering()
		if l.settle() {
			return l.finish()
		}
	}
}

func (j *job) newLowering() *lowering {
	l := &lowering{
		job:      j,
		glue:     newGlue(j),
		routines: map[*ssa.Function]*routine{},
		sites:    map[ssa.Instruction]*site{},
		variants: map[kind]*variant{},
		written:  map[origin]bool{},
	}
	l.statics = newStatics(l)
	return l
}

// checkEntry refuses an entry for which no function can be generated.
func (j *job) checkEntry() error {
	switch {
	case j.entry == nil || len(j.wanted.Instances) == 0:
		return diag.New(unsupportedEntry, "there is no function %s to specialize", j.wanted.Entry)
	case j.Sizes.Sizeof(types.Typ[types.Int]) != 8:
		return diag.New(unsupportedEntry, "int has 32 bits on GOARCH=%s", j.goarch).
			Try("generate for a 64-bit GOARCH")
	case j.entry.TypeParams().Len() > 0:
		return j.refuse(j.entry.Pos(), "%s is generic", j.wanted.Entry).
			Try("name as the entry a function that calls it with the types that you need")
	case !hasBody(j.entry):
		return j.refuse(j.entry.Pos(), "%s is not written in Go", j.wanted.Entry)
	}
	names := newGlue(j)
	for _, variable := range j.signatureVariables() {
		if names.CanName(variable.Type()) {
			continue
		}
		refusal := j.refuse(variable.Pos(), "the generated file cannot name the type %s, in the signature of %s",
			describe(variable.Type()), j.wanted.Entry)
		if j.wanted.StandAlone {
			return refusal.Try("a file outside the source package may use only the standard library; " +
				"put the file in the source package")
		}
		return refusal.Try("use a type that is exported, or that this package declares")
	}
	return nil
}

func (j *job) refuse(pos token.Pos, format string, args ...any) diag.Diagnostic {
	refusal := diag.New(unsupportedEntry, format, args...)
	at := j.position(pos)
	refusal.Place = diag.Place{File: at.File, Line: at.Line}
	return refusal
}

// startAgain is the panic that abandons a lowering.
type startAgain struct{}

// need adds a key to one of the job's sets. If it is new there, the lowering starts again.
func need[K comparable](set map[K]bool, key K) {
	if !set[key] {
		set[key] = true
		panic(startAgain{})
	}
}

// learn adds a key to one of the lowering's sets. If it is new there, another pass follows.
func learn[K comparable](l *lowering, set map[K]bool, key K) {
	if !set[key] {
		set[key] = true
		l.grew = true
	}
}

// settle lowers the program until a pass learns nothing. It reports false if it has to start again.
func (l *lowering) settle() (settled bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (startAgain{}) {
			panic(cause)
		}
	}()
	for l.grew = true; l.grew; {
		l.grew, l.draft = false, newDraft()
		l.lowerEntry()
	}
	return true
}

// finish turns the last pass into the stage's output.
func (l *lowering) finish() (*golowered.Specialization, error) {
	l.markHiddenWrites()
	program, lowered := l.assemble()
	core.Infer(program)
	if err := core.Verify(program); err != nil {
		// This is a failure of the stage, so it must not look like a refusal.
		return nil, fmt.Errorf("the lowering of %s is not valid Core: %s", l.wanted.Entry, err.Error())
	}
	lowered.Core = canon.EncodeProgram(program)
	for _, layout := range l.statics.layouts {
		declaration := canon.Declaration{Slots: []canon.Slot{{Static: layout.columns()}}}
		for _, param := range program.Function(program.Entry).Params[1:] {
			declaration.Slots = append(declaration.Slots, canon.Slot{Dynamic: param.Type})
		}
		lowered.Instances = append(lowered.Instances, golowered.Instance{Declaration: declaration.Encode()})
	}
	return lowered, l.addGlue(lowered)
}
