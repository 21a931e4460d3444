package golower

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
	"github.com/nauxflow/nauxflow/internal/gosrc/reach"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// unsupportedEntry is the code of a refusal to lower an entry at all.
const unsupportedEntry diag.Code = "UnsupportedEntry"

func unreadable(err error) error {
	return diag.New(canon.Malformed, "%v", err).In("request")
}

func lowerRequest(request *goinput.Request) (*golowered.Result, error) {
	program, err := source.New(request)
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
	*source.Source
	wanted *goinput.Specialization
	entry  *ssa.Function
	heaps  []*goinput.Heap // one for each instance
	// hasDefers says that a first lowering met real deferred calls, for which a second has a stack.
	hasDefers bool

	// reached and makings remember the answers of staticMemory and makingOf.
	reached *reach.Statics
	makings map[*ssa.Function]constancy.Making
}

// A lowering is the Core of a job, as far as that has been written.
type lowering struct {
	*job
	glue   *glue.File
	writes staticWrites
	// effects has the first position of each function of the glue whose work the caller may see.
	effects map[int64]token.Pos

	functions []*function
	routines  map[routineKey]*routine
	helpers   map[helperKey]*function
	// pending writes the functions that have no body yet, and dispatches writes the helpers with cases.
	pending, dispatches []func()
	advice              *idiom.Advice
	isEndingPath        bool
	// written counts the Lets so far.
	written int

	meetsDefers bool
	pools       idiom.Pools
	sites       []site
	siteNumbers map[site]int64
	wrappings   map[wrappingKey]*wrapping
	// boxes and closures are the cases, in the order of their numbers.
	boxes    []*box
	closures []*closure
	// opened has the types that reflection may go into ahead of time.
	opened *idiom.OpenedTypes
	// variables has the package-level variables that are used, each with the glue for its address if it is not folded.
	variables map[*types.Var]int64

	needs   *columns.Needs
	layouts []*columns.Layout // one for each instance
	reals
}

func lowerSpecialization(program *source.Source, wanted *goinput.Specialization) (*golowered.Specialization, error) {
	j := &job{Source: program, wanted: wanted, makings: map[*ssa.Function]constancy.Making{}}
	if entry := program.Entry(wanted.Entry); entry != nil {
		j.entry = program.SSA.FuncValue(entry)
	}
	if err := j.checkEntry(); err != nil {
		return nil, err
	}
	if err := j.checkConstructors(); err != nil {
		return nil, err
	}
	for i := range wanted.Instances {
		if len(wanted.Instances[i].Snapshot.Objects) >= goinput.ManyObjects {
			goinput.SaveMemory()
		}
		heap, err := program.Open(&wanted.Instances[i].Snapshot)
		if err != nil {
			return nil, unreadable(err)
		}
		j.heaps = append(j.heaps, heap)
	}
	writes := j.findWrites()
	l := j.lower(writes)
	if l.meetsDefers {
		j.hasDefers = true
		l = j.lower(writes)
	}
	return l.finish()
}

func (j *job) lower(writes staticWrites) *lowering {
	l := &lowering{
		job: j, writes: writes, glue: glue.New(j.Source, j.wanted.StandAlone),
		routines: map[routineKey]*routine{}, helpers: map[helperKey]*function{},
		advice:      idiom.NewAdvice(j.Source, j.isFolded),
		siteNumbers: map[site]int64{}, wrappings: map[wrappingKey]*wrapping{}, variables: map[*types.Var]int64{},
		effects: map[int64]token.Pos{}, pools: idiom.Pools{}, needs: columns.NewNeeds(j.Source),
		opened: idiom.NewOpenedTypes(j.entry),
	}
	l.numberOf(unfollowed)
	l.numberOf(unprofitable)
	l.lowerEntry()
	l.lowerAll()
	return l
}

// checkEntry refuses an entry for which no function can be generated.
func (j *job) checkEntry() error {
	switch {
	case j.entry == nil || len(j.wanted.Instances) == 0:
		return diag.New(unsupportedEntry, "there is no function %s to specialize", j.wanted.Entry)
	case j.Sizes.Sizeof(types.Typ[types.Int]) != 8:
		return diag.New(unsupportedEntry, "int has 32 bits on GOARCH=%s", j.GOARCH).
			Try("generate for a 64-bit GOARCH")
	case j.entry.TypeParams().Len() > 0:
		return j.refuse(j.entry.Pos(), "%s is generic", j.wanted.Entry).
			Try("name as the entry a function that calls it with the types that you need")
	case !source.HasBody(j.entry):
		return j.refuse(j.entry.Pos(), "%s is not written in Go", j.wanted.Entry)
	}
	names := glue.New(j.Source, j.wanted.StandAlone)
	for _, variable := range j.signatureVariables() {
		if names.CanName(variable.Type()) {
			continue
		}
		refusal := j.refuse(variable.Pos(), "the generated file cannot name the type %s, in the signature of %s",
			gotype.Describe(variable.Type()), j.wanted.Entry)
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
	at := j.Position(pos)
	refusal.Place = diag.Place{File: at.File, Line: at.Line}
	return refusal
}

// lowerAll writes all that the entry leads to. Code may read more of the static data, that may hold more types and
// functions, and each of those is one more case of a dispatch, which is more code. So it goes on until nothing is new.
func (l *lowering) lowerAll() {
	progress := func() [4]int { return [4]int{len(l.functions), len(l.boxes), len(l.closures), l.needs.Count()} }
	needsLaidOut := -1
	for before := [4]int{}; before != progress(); {
		before = progress()
		for ; len(l.pending) > 0; l.pending = l.pending[1:] {
			l.pending[0]()
		}
		if needsLaidOut != l.needs.Count() {
			needsLaidOut = l.needs.Count()
			l.layOut()
		}
		for _, write := range l.dispatches {
			write()
		}
	}
}

// finish makes the stage's output.
func (l *lowering) finish() (*golowered.Specialization, error) {
	var statics []canon.Value
	for _, layout := range l.layouts {
		statics = append(statics, layout.Encode(func(c *columns.Column) (place, held int64) {
			return l.sitesOf(layout, c)
		}))
	}
	program, lowered := l.assemble()
	core.Infer(program)
	if err := core.Verify(program); err != nil {
		// This is a failure of the stage, so it must not look like a refusal.
		return nil, fmt.Errorf("the lowering of %s is not valid Core: %s", l.wanted.Entry, err.Error())
	}
	lowered.Core = canon.EncodeProgram(program)
	for _, static := range statics {
		declaration := canon.Declaration{Slots: []canon.Slot{{Static: static}}}
		for _, param := range program.Function(program.Entry).Params[1:] {
			declaration.Slots = append(declaration.Slots, canon.Slot{Dynamic: param.Type})
		}
		lowered.Instances = append(lowered.Instances, golowered.Instance{Declaration: declaration.Encode()})
	}
	return lowered, l.addGlue(lowered)
}
